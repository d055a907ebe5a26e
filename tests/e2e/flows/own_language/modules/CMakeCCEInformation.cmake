set(root $ENV{ASCEND_INSTALL_PATH})
set(CMAKE_CCE_OUTPUT_EXTENSION .o)
string(JOIN " " CMAKE_CCE_COMPILE_OBJECT
       <CMAKE_CCE_COMPILER> -xcce --cce-aicore-arch=dav-c100 --cce-auto-sync -std=c++17 -O0
       -mllvm -cce-aicore-function-stack-size=16000 -I${root}/acllib/include
       -I${root}/compiler/tikcpp/tikcfw/impl -o <OBJECT> -c <SOURCE>)
string(JOIN " " CMAKE_CCE_LINK_EXECUTABLE
       <CMAKE_CCE_COMPILER> --cce-fatobj-link <OBJECTS> -o <TARGET>
       -L${root}/tools/simulator/Ascend910A/lib -lpem_davinci -lruntime_camodel -lascendcl -lstdc++)
