# find_package(devicertl) defines the target devicertl::devicertl. Linking it makes clang @RELEASES@ compile
# a target's C and C++ sources for the GPU, with this runtime. For Fortran sources, configure with
# FC='devicertl fc'.
#
#   DEVICERTL_ARCH      GPUs to build for, as for `devicertl cc --arch`; a CMake list will do
#   DEVICERTL_OPTIONS   further options of `devicertl flags`, such as --debug or --no-pass

if(TARGET devicertl::devicertl)
  return()
endif()

set(DEVICERTL_ARCH "$ENV{DEVICERTL_ARCH}" CACHE STRING
  "GPUs to build for (empty: this machine's, or else the virtual GPU)")
set(DEVICERTL_OPTIONS "" CACHE STRING "Further options of `devicertl flags`")

macro(_devicertl_fail reason)
  set(devicertl_FOUND FALSE)
  set(devicertl_NOT_FOUND_MESSAGE "${reason}")
  return()
endmacro()

foreach(_devicertl_language C CXX)
  set(_devicertl_compiler
    "${CMAKE_${_devicertl_language}_COMPILER_ID} ${CMAKE_${_devicertl_language}_COMPILER_VERSION}")
  if(CMAKE_${_devicertl_language}_COMPILER_LOADED AND NOT _devicertl_compiler MATCHES "^Clang (@RELEASE_PATTERN@)\\.")
    _devicertl_fail("devicertl needs clang @RELEASES@, but the ${_devicertl_language} compiler is \
${_devicertl_compiler}. Configure a fresh build folder with CC=clang-@LLVM@ CXX=clang++-@LLVM@.")
  elseif(CMAKE_${_devicertl_language}_COMPILER_LOADED)
    # The flags are to suit this compiler's release, which need not be the default.
    get_filename_component(_devicertl_clang "${CMAKE_${_devicertl_language}_COMPILER}" REALPATH)
    if(_devicertl_clang MATCHES "^(.*)/bin/clang(-[0-9]+)?$")
      set(_devicertl_llvm "DEVICERTL_LLVM=${CMAKE_MATCH_1}")
    endif()
  endif()
endforeach()

find_program(DEVICERTL_COMMAND devicertl
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT DEVICERTL_COMMAND)
  _devicertl_fail("The devicertl command was not found. Put it on PATH, or set DEVICERTL_COMMAND.")
endif()

string(REPLACE ";" "," _devicertl_arch "${DEVICERTL_ARCH}")
if(_devicertl_arch)
  set(_devicertl_arch "--arch=${_devicertl_arch}")
endif()
get_filename_component(_devicertl_libraries "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "DEVICERTL_LIBRARIES=${_devicertl_libraries}" ${_devicertl_llvm}
    "${DEVICERTL_COMMAND}" flags ${_devicertl_arch} ${DEVICERTL_OPTIONS}
  RESULT_VARIABLE _devicertl_failed
  OUTPUT_VARIABLE _devicertl_flags
  ERROR_VARIABLE _devicertl_message
  ERROR_STRIP_TRAILING_WHITESPACE)
if(_devicertl_failed)
  _devicertl_fail("${_devicertl_message}")
elseif(_devicertl_message)
  message(STATUS "${_devicertl_message}")
endif()

# One argument survives CMake's reordering of flags. The file's name changes with its contents, so
# that new flags cause a rebuild.
string(MD5 _devicertl_hash "${_devicertl_flags}")
set(_devicertl_config "${CMAKE_BINARY_DIR}/CMakeFiles/devicertl-${_devicertl_hash}.cfg")
file(WRITE "${_devicertl_config}" "${_devicertl_flags}")

# A precompiled header holds the host's view of its text, and clang would give it to the device too.
foreach(_devicertl_language C CXX)
  set(CMAKE_${_devicertl_language}_COMPILE_OPTIONS_USE_PCH -Xclang -include -Xclang <PCH_HEADER>)
endforeach()

add_library(devicertl::devicertl INTERFACE IMPORTED)
set_target_properties(devicertl::devicertl PROPERTIES
  INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C,CXX>:--config=${_devicertl_config}>"
  INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:C,CXX>:--config=${_devicertl_config}>")

# Fortran's repairs need the command, so no flags can serve flang itself.
if(CMAKE_Fortran_COMPILER MATCHES "devicertl$")
  set(_devicertl_options ${_devicertl_arch} ${DEVICERTL_OPTIONS})
  set_property(TARGET devicertl::devicertl APPEND PROPERTY
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:Fortran>:${_devicertl_options}>")
  set_property(TARGET devicertl::devicertl APPEND PROPERTY
    INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:Fortran>:${_devicertl_options}>")
elseif(CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang" AND CMAKE_Fortran_FLAGS MATCHES "offload|openmp-targets")
  _devicertl_fail("Fortran target regions need repairs that plain flang does not make. \
Configure a fresh build folder with FC='devicertl fc'.")
endif()
