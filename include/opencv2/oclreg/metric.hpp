#ifndef OPENCV_OCLREG_METRIC_HPP
#define OPENCV_OCLREG_METRIC_HPP

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief The measure of similarity. */
enum class Metric {
    Auto, //!< Local correlation, which takes any contrast. A deformation adds as much MIND as suits the pair.
    MeanSquares,
    Correlation,
    LocalCorrelation,
    MutualInformation,
    Mind, //!< Self-similarity descriptors (MIND-SSC).
};

//! @}

} // namespace cv::oclreg

#endif
