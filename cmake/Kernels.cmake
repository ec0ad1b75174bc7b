# oclreg_add_kernels(<target>) compiles every src/<layer>/<name>.cl into <target>.
#
# Each file is embedded as the OpenCL text `sources::<name>`. Outside the context layer, which is OpenCL only, it is
# also compiled as C++ for each instruction set and dimension, and becomes the `Program` `programs::<name>`.
# "<layer>/<name>.cl.hpp" declares them.
set(OCLREG_CMAKE_DIR "${CMAKE_CURRENT_LIST_DIR}")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(OCLREG_CPU_TARGETS "baseline;avx2;avx512" CACHE STRING "Instruction sets of the CPU kernels")
else()
  set(OCLREG_CPU_TARGETS "baseline" CACHE STRING "Instruction sets of the CPU kernels")
endif()
set(OCLREG_KERNEL_FLAGS "" CACHE STRING "Further compiler options for the CPU kernels, as a list")

function(oclreg_add_kernels target)
  get_filename_component(src "${OCLREG_CMAKE_DIR}/../src" ABSOLUTE)
  set(out "${CMAKE_CURRENT_BINARY_DIR}/kernels")
  set(flags_avx2 -mavx2 -mfma -mf16c)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  string(REPLACE ";" "," targets "${OCLREG_CPU_TARGETS}")
  file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE "${src}" "${src}/*.cl")
  file(GLOB_RECURSE bodies CONFIGURE_DEPENDS "${src}/*.h")
  set(generated "")

  foreach(file IN LISTS kernel_files)
    set(outputs "${out}/${file}.hpp" "${out}/${file}.cpp")
    if(NOT file MATCHES "^context/")
      foreach(isa IN LISTS OCLREG_CPU_TARGETS)
        foreach(dim 2 3)
          list(APPEND outputs "${out}/${file}.${isa}.${dim}d.cpp")
          set_source_files_properties("${out}/${file}.${isa}.${dim}d.cpp" PROPERTIES
            COMPILE_OPTIONS "${flags_${isa}};$<$<CONFIG:Release>:-O3>;-fno-math-errno;-ffp-contract=fast;-Wno-psabi;${OCLREG_KERNEL_FLAGS}")
        endforeach()
      endforeach()
    endif()
    add_custom_command(OUTPUT ${outputs}
      COMMAND "${CMAKE_COMMAND}" "-DSRC=${src}" "-DFILE=${file}" "-DOUT=${out}" "-DTARGETS=${targets}"
              -P "${OCLREG_CMAKE_DIR}/GenerateKernels.cmake"
      DEPENDS "${src}/${file}" ${bodies} "${OCLREG_CMAKE_DIR}/GenerateKernels.cmake"
      COMMENT "Embedding ${file}" VERBATIM)
    list(APPEND generated ${outputs})
  endforeach()
  add_custom_target(oclreg_kernel_sources DEPENDS ${generated})
  add_dependencies(${target} oclreg_kernel_sources)
  target_sources(${target} PRIVATE ${generated})
  target_include_directories(${target} PRIVATE "${src}" "${out}")
endfunction()
