// The parts of oclreg._core. Each adds its classes and functions; a name without a leading _ is also oclreg's.
#pragma once

#include "types.hpp"

namespace cv::oclreg::python {

void prepareCalls();
void bindContexts(nb::module_& module);
void bindGeometry(nb::module_& module);
void bindImage(nb::module_& module);
void bindKernel(nb::module_& module);
void bindFilters(nb::module_& module);
void bindTransform(nb::module_& module);
void bindFields(nb::module_& module);
void bindResampling(nb::module_& module);
void bindSampler(nb::module_& module);
void bindRegistration(nb::module_& module);
void bindFiles(nb::module_& module);
void bindElastix(nb::module_& module);
void bindProcessObjects(nb::module_& module);
void bindPipeline(nb::module_& module);
void bindMotion(nb::module_& module);
void bindBatch(nb::module_& module);

} // namespace cv::oclreg::python
