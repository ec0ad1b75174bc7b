#ifndef OPENCV_OCLREG_IO_ELASTIX_HPP
#define OPENCV_OCLREG_IO_ELASTIX_HPP

#include "opencv2/oclreg/transform.hpp"

#include <functional>

namespace cv::oclreg {

//! @addtogroup oclreg_io
//! @{

/** @brief What runElastix() and runTransformix() share. */
struct ElastixOutput {
    String folder;          //!< `-out`. It is created if need be.
    String device = "auto"; //!< A device name.
    /** Hears each line of the log. */
    std::function<void(const String& line, bool warning)> listener;
};

/** @brief The arguments of elastix. */
struct ElastixJob : ElastixOutput {
    std::vector<String> fixed;          //!< `-f`: one image, or one for each metric.
    std::vector<String> moving;         //!< `-m`, likewise.
    std::vector<String> fixedMasks;     //!< `-fMask`, likewise.
    std::vector<String> movingMasks;    //!< `-mMask`, likewise.
    std::vector<String> parameterFiles; //!< `-p`. Each stage starts from the one before.
    String initial;                     //!< `-t0`.
    String fixedPoints;                 //!< `-fp`.
    String movingPoints;                //!< `-mp`.
    /** Called before each step of the optimiser. It may throw to stop. */
    std::function<void()> interruptCheck;
};

/** @brief The arguments of transformix. */
struct TransformixJob : ElastixOutput {
    String transformFile;          //!< `-tp`.
    String image;                  //!< `-in`.
    String points;                 //!< `-def FILE`.
    bool field = false;            //!< `-def all`.
    bool jacobian = false;         //!< `-jac all`.
    bool jacobianMatrices = false; //!< `-jacmat all`.
};

/** @brief Registers as elastix does, writes its files, and returns the whole mapping.

It throws before any work if a parameter file names a component or a setting that is not supported.
*/
CV_EXPORTS Transform runElastix(const ElastixJob& job);

/** @brief Applies a TransformParameters file as transformix does, and writes its files. */
CV_EXPORTS void runTransformix(const TransformixJob& job);

/** @brief Writes @p transform as a chain of `TransformParameters.n.txt` in @p folder, and returns the last one's path.

@p grid is the one that transformix will resample onto. A homography cannot be written.
*/
CV_EXPORTS_W String writeElastixTransform(const String& folder, const Transform& transform, const Geometry& grid);

/** @brief The output grid of a TransformParameters file. It is empty for a file of any other kind. */
CV_EXPORTS_W Geometry readElastixGrid(const String& path);

//! @}

} // namespace cv::oclreg

#endif
