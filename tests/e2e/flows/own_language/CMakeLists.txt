cmake_minimum_required(VERSION 3.16)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/modules)
project(own_language LANGUAGES CCE)

add_executable(program ../scale.cpp ../main.cpp)
