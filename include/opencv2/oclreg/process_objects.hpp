#ifndef OPENCV_OCLREG_PROCESS_OBJECTS_HPP
#define OPENCV_OCLREG_PROCESS_OBJECTS_HPP

#include "opencv2/oclreg/filter.hpp"
#include "opencv2/oclreg/motion.hpp"
#include "opencv2/oclreg/pipeline.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief A process object with settings. They never name the device, which is the pipeline's. */
template <class Settings>
class WithSettings : public ProcessObject {
public:
    /** @brief The current settings. */
    const Settings& settings() const { return settings_; }
    /** @brief Replaces them, so that the object runs again. */
    void set(const Settings& settings) {
        settings_ = settings;
        modified();
    }

protected:
    /** @brief Declares the ports. */
    WithSettings(const String& name, const Settings& settings, const std::vector<String>& inputs = {"image"},
                 const std::vector<String>& outputs = {"image"})
        : ProcessObject(name, inputs, outputs), settings_(settings) {}

private:
    Settings settings_;
};

/** @brief cast(). */
class CV_EXPORTS CastFilter : public WithSettings<PixelType> {
public:
    /** @brief Sets the new pixel type. */
    explicit CastFilter(PixelType type) : WithSettings("CastFilter", type) {}

private:
    void execute() override;
};

/** @brief shrink(). */
class CV_EXPORTS ShrinkFilter : public WithSettings<Vec3i> {
public:
    /** @brief Sets the factors along x, y and z. */
    explicit ShrinkFilter(const Vec3i& factors) : WithSettings("ShrinkFilter", factors) {}
    /** @overload */
    explicit ShrinkFilter(int factor) : ShrinkFilter(Vec3i::all(factor)) {}

private:
    void execute() override;
};

/** @brief gaussian(). */
class CV_EXPORTS GaussianFilter : public WithSettings<Vec3d> {
public:
    /** @brief Sets sigma along x, y and z, in millimetres. */
    explicit GaussianFilter(const Vec3d& sigma) : WithSettings("GaussianFilter", sigma) {}
    /** @overload */
    explicit GaussianFilter(double sigma) : GaussianFilter(Vec3d::all(sigma)) {}

private:
    void execute() override;
};

/** @brief The arguments of gaussianAlong(). */
struct GaussianAlongSettings {
    int axis = 0;            //!< 0, 1 or 2 for x, y or z.
    double sigma = 1;        //!< In millimetres.
    GaussianOptions options; //!< The order of the derivative.
};

/** @brief gaussianAlong(). */
class CV_EXPORTS GaussianAlongFilter : public WithSettings<GaussianAlongSettings> {
public:
    /** @brief Sets the arguments. */
    GaussianAlongFilter(int axis, double sigma, const GaussianOptions& options = GaussianOptions())
        : WithSettings("GaussianAlongFilter", {axis, sigma, options}) {}

private:
    void execute() override;
};

/** @brief bsplinePrefilter(). */
class CV_EXPORTS BSplinePrefilter : public WithSettings<int> {
public:
    /** @brief Sets the spline's order. */
    explicit BSplinePrefilter(int order = 3) : WithSettings("BSplinePrefilter", order) {}

private:
    void execute() override;
};

/** @brief pyramid(). Its outputs are `level0`, usually the coarsest, `level1` and so on. */
class CV_EXPORTS PyramidFilter : public WithSettings<PyramidOptions> {
public:
    /** @brief Sets the levels. Later settings must keep their number. */
    explicit PyramidFilter(const PyramidOptions& options = PyramidOptions());

private:
    void execute() override;
};

/** @brief resample(), of the input `image` by `transform` onto the grid of `reference`.

With no transform it is the identity, and with no reference the grid is the image's own.
*/
class CV_EXPORTS Resampler : public WithSettings<ResampleOptions> {
public:
    /** @brief Sets the options. */
    explicit Resampler(const ResampleOptions& options = ResampleOptions())
        : WithSettings("Resampler", options, {"image", "transform", "reference"}) {}

private:
    void execute() override;
};

/** @brief registerImages(), from the inputs `moving` and `fixed` to the output `transform`.

The inputs `moving_mask`, `fixed_mask` and `initial`, if connected, replace those of the options.
*/
class CV_EXPORTS Registration : public WithSettings<RegistrationOptions> {
public:
    /** @brief Sets the options. */
    explicit Registration(const RegistrationOptions& options = RegistrationOptions())
        : WithSettings("Registration", options, {"moving", "fixed", "moving_mask", "fixed_mask", "initial"},
                       {"transform"}) {}

    /** @brief Of the latest run. A failed registration is no error, so look at its verdict. */
    const RegistrationResult& result() const { return result_; }

private:
    void execute() override;

    RegistrationResult result_;
};

/** @brief Streams the frames of a series. A volume with no frame axis is a stack: its slices are 2D frames. */
class CV_EXPORTS SeriesStreamer : public Streamer {
public:
    /** @brief Shares the pixels of @p series. */
    explicit SeriesStreamer(const Image& series, const StreamOptions& options = StreamOptions());
    Image read(int64 index) override;

private:
    Image series_;
};

/** @brief Gathers frames of one size and type into a series. */
class CV_EXPORTS SeriesWriter : public Writer {
public:
    /** @brief For @p count frames along one frame axis. */
    explicit SeriesWriter(int count);
    /** @brief For the frames of a SeriesStreamer of @p like: the result has the same frame axes, or is a stack too. */
    explicit SeriesWriter(const Image& like);
    void write(int64 index, const Image& frame) override;

    /** @brief The frames so far, once the pipeline has finished writing. The others are 0. */
    const Image& series() const { return series_; }

private:
    std::vector<FrameAxis> axes_;
    Geometry stack_;
    Image series_;
};

/** @brief Aligns the frames of the input `image` with `reference`, or with the first of them if that is not connected.

Its outputs are `image`, on the reference's grid, and `transform`.
*/
class CV_EXPORTS MotionCorrection : public WithSettings<MotionOptions> {
public:
    /** @brief Sets the options. */
    explicit MotionCorrection(const MotionOptions& options = MotionOptions())
        : WithSettings("MotionCorrection", options, {"image", "reference"}, {"image", "transform"}) {}

    /** @brief Of the latest frame. */
    const FrameMotion& motion() const { return motion_; }

private:
    void execute() override;

    Image reference_;
    std::optional<MotionTracker> tracker_;
    String trackerDevice_;
    FrameMotion motion_;
};

/** @brief A corrected series, and the motion of each of its frames. */
struct CV_EXPORTS MotionResult {
    Image corrected;                 //!< On the reference's grid, with the frame axes of the series.
    std::vector<FrameMotion> frames; //!< In order.
};

/** @brief Aligns the frames of a series, or the slices of a stack, with @p reference. */
CV_EXPORTS MotionResult correctMotion(const Image& series, const Image& reference = Image(),
                                      const MotionOptions& options = MotionOptions());

/** @overload
For a stream with a known count and no loop, such as one of files, which need not fit in memory.
*/
CV_EXPORTS std::vector<FrameMotion> correctMotion(const std::shared_ptr<Streamer>& frames,
                                                  const std::shared_ptr<Writer>& corrected,
                                                  const Image& reference = Image(),
                                                  const MotionOptions& options = MotionOptions());

//! @}

} // namespace cv::oclreg

#endif
