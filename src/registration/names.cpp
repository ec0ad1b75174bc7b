#include "opencv2/oclreg/motion.hpp"

namespace cv::oclreg {
namespace {

template <class Enum>
String pick(Enum value, std::initializer_list<const char*> names) {
    const auto index = static_cast<size_t>(value);
    if (index >= names.size())
        CV_Error_(Error::StsOutOfRange, ("%d is not a value of the enumeration that starts with %s",
                                         static_cast<int>(value), *names.begin()));
    return names.begin()[index];
}

} // namespace

String nameOf(TransformKind kind) {
    return pick(kind, {"translation", "rigid", "similarity", "affine", "homography", "bspline", "deformable"});
}

String nameOf(Metric metric) {
    return pick(metric, {"auto", "mean-squares", "correlation", "local-correlation", "mutual-information", "mind"});
}

String nameOf(Preset preset) {
    return pick(preset, {"fast", "default", "accurate"});
}

String nameOf(StopReason reason) {
    return pick(reason, {"converged", "iteration-limit", "no-overlap", "cancelled"});
}

String nameOf(Verdict verdict) {
    return pick(verdict, {"success", "failure", "cancelled"});
}

String nameOf(FrameStatus status) {
    return pick(status, {"tracked", "recovered", "lost"});
}

} // namespace cv::oclreg
