# SPDX-License-Identifier: GPL-2.0-only

cmake_minimum_required(VERSION 4.4)
project(first CXX)
find_package(fault-tolerance REQUIRED)
add_executable(first first.cc)
target_link_libraries(first PRIVATE ns3::fault-tolerance)
