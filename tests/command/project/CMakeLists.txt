cmake_minimum_required(VERSION 3.18)
project(app C)

if(WITH_PACKAGE)
  find_package(devicertl 0.1 REQUIRED)
  link_libraries(devicertl::devicertl)
endif()

add_compile_options(-O2 -Wall -Werror)
add_library(static STATIC static.c)
add_library(shared SHARED shared.c)
add_executable(app main.c)
target_link_libraries(app static shared)
