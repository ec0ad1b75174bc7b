#include "module.hpp"

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param)
    using namespace cv::oclreg::python;
    module.attr("_version") = OCLREG_VERSION;
    prepareCalls();
    bindContexts(module);
    bindGeometry(module);
    bindImage(module);
    bindKernel(module);
    bindFilters(module);
    bindTransform(module);
    bindFields(module);
    bindResampling(module);
    bindSampler(module);
    bindRegistration(module);
    bindFiles(module);
    bindElastix(module);
    bindProcessObjects(module);
    bindPipeline(module);
    bindMotion(module);
    bindBatch(module);
}
