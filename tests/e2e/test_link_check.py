"""find_package(ASC) warns of the targets that the vendor's modules would link without bisheng."""

import re

from conftest import in_toolkit

PROJECT = """
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(links LANGUAGES ASC C CXX)
add_subdirectory(libraries)
set_source_files_properties(as_asc.cpp PROPERTIES LANGUAGE ASC)

add_executable(bad_mixed kernel.asc main.cpp)
add_executable(bad_with_c kernel.asc main.c)
add_executable(bad_renamed as_asc.cpp main.cpp)
add_executable(bad_objects $<TARGET_OBJECTS:objects> main.cpp)
add_executable(bad_through_two main.cpp)
target_link_libraries(bad_through_two PRIVATE outer)
add_executable(bad_by_library kernel.asc)
target_link_libraries(bad_by_library PRIVATE host)
add_executable(bad_chosen kernel.asc)
set_target_properties(bad_chosen PROPERTIES LINKER_LANGUAGE CXX)

add_executable(alone kernel.asc as_asc.cpp)
add_executable(no_kernel main.cpp)
add_executable(fixed kernel.asc main.cpp)
set_target_properties(fixed PROPERTIES LINKER_LANGUAGE ASC)
add_executable(by_hand kernel.asc main.cpp)
target_link_libraries(by_hand PRIVATE ascendc_runtime)
add_executable(of_shared main.cpp)
target_link_libraries(of_shared PRIVATE shared)
"""
LIBRARIES = """
add_library(objects OBJECT ../kernel.asc)
add_library(host STATIC ../main.cpp)
add_library(inner STATIC ../kernel.asc)
add_library(outer STATIC ../main.c)
target_link_libraries(outer PRIVATE inner)
target_link_libraries(inner PRIVATE outer)
add_library(shared SHARED ../kernel.asc)
add_library(bad_shared SHARED ../kernel.asc ../main.cpp)
"""


def test_targets_that_need_the_linker_language_are_named_and_still_build(tmp_path):
    (tmp_path / "libraries").mkdir()
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "libraries" / "CMakeLists.txt").write_text(LIBRARIES)
    for name in ("kernel.asc", "as_asc.cpp", "main.cpp", "main.c"):
        (tmp_path / name).write_text("int main() { return 0; }\n" * name.startswith("main"))
    script = "cmake -B build && cmake --build build --target bad_mixed && build/bad_mixed"
    printed = in_toolkit(script, cwd=tmp_path, check=True).stderr
    named = re.findall(r"set_target_properties\((\w+) PROPERTIES LINKER_LANGUAGE ASC\)", printed)
    assert sorted(named) == sorted(set(re.findall(r"bad_\w+", PROJECT + LIBRARIES)))
