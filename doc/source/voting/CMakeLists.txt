# SPDX-License-Identifier: GPL-2.0-only

cmake_minimum_required(VERSION 4.4)
project(voting CXX)
find_package(fault-tolerance REQUIRED)
add_library(voting MODULE voting.cc)
target_link_libraries(voting PRIVATE ns3::fault-tolerance)
