# oclreg_missing(<what is wrong>) stops the stand-alone build, and says how to install all that it needs in one go.
function(oclreg_missing problem)
  file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/packages-build.txt" packages)
  if(OCLREG_BUILD_PYTHON)
    list(APPEND packages python3-dev)
  endif()
  list(JOIN packages " " packages)
  message(FATAL_ERROR "${problem}. On Debian or Ubuntu, this installs all that oclreg needs:\n"
                      "  sudo apt-get install --no-install-recommends ${packages}")
endfunction()
