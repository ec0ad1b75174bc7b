#ifndef OPENCV_OCLREG_IO_STREAMS_HPP
#define OPENCV_OCLREG_IO_STREAMS_HPP

#include "opencv2/oclreg/motion.hpp"
#include "opencv2/oclreg/pipeline.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg_io
//! @{

/** @brief Whether @p path is a pattern: its file name has a `#`, and no file has that very name. */
CV_EXPORTS bool isNumbered(const String& path);

/** @brief Streams numbered image files, in the order of their numbers. */
class CV_EXPORTS FileStreamer : public Streamer {
public:
    /** @brief Lists the files now. Throws if there is none, or two have one number.

    In @p pattern, such as `frame_#.mhd`, the last run of `#` in the file name stands for any digits. Numbers may start
    anywhere and have gaps.
    */
    explicit FileStreamer(const String& pattern, const StreamOptions& options = StreamOptions());
    Image read(int64 index) override;

    /** @brief The digits of each file, as its name has them. */
    const std::vector<String>& numbers() const { return numbers_; }
    /** @brief The file of a frame. */
    String path(int64 index) const;

private:
    FileStreamer(const String& pattern, const StreamOptions& options, std::vector<String> numbers);

    String pattern_;
    std::vector<String> numbers_;
};

/** @brief Writes each frame to a numbered image file, unless a FileStreamer feeds it from the same files. */
class CV_EXPORTS FileWriter : public Writer {
public:
    /** @brief Creates the folder, and checks the format.

    @param pattern The last run of `#` in its file name becomes the frame's index, with zeros in front to fill it.
    @param compress As in writeImage().
    @param numbers If not empty, the digits for each frame, in place of its index.
    */
    explicit FileWriter(const String& pattern, bool compress = false, const std::vector<String>& numbers = {});
    void write(int64 index, const Image& frame) override;

    /** @brief The file of a frame. */
    String path(int64 index) const;

private:
    void checkSource(const Streamer& source) const override;

    String pattern_;
    bool compress_;
    std::vector<String> numbers_;
};

/** @brief Writes a CSV file with a row for each frame. Its `frame` column counts from 0, or has @p numbers. */
CV_EXPORTS void writeMotionTable(const String& path, const std::vector<FrameMotion>& frames,
                                 const std::vector<String>& numbers = {});

//! @}

} // namespace cv::oclreg

#endif
