#ifndef OPENCV_OCLREG_PIPELINE_HPP
#define OPENCV_OCLREG_PIPELINE_HPP

#include "opencv2/oclreg/kernel.hpp"
#include "opencv2/oclreg/transform.hpp"

#include <functional>
#include <variant>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief What a port carries. An empty Image stands for nothing. */
using PortData = std::variant<Image, Transform>;

/** @brief A step of a Pipeline, with named input and output ports. An empty port name means the first port.

A subclass implements execute(), which a pipeline calls on its caller's thread, and only if an input or a setting has
changed. Objects are held by `shared_ptr`, and keep their sources alive. They are not for two threads at once.
*/
class CV_EXPORTS ProcessObject {
public:
    virtual ~ProcessObject();
    ProcessObject(const ProcessObject&) = delete;
    ProcessObject& operator=(const ProcessObject&) = delete;

    /** @brief Feeds the port @p input from the port @p output of @p source. A cycle is an error. */
    void connect(const std::shared_ptr<ProcessObject>& source, const String& input = "", const String& output = "");
    /** @brief Feeds a port with a constant. After writing to such an image, connect it again. */
    void connect(const PortData& constant, const String& input = "");
    /** @brief Says that a setting has changed, so that execute() runs again. */
    void modified();

    /** @brief Whether there is such an output, and it has data. */
    bool hasOutput(const String& port = "") const;
    /** @brief The latest output of a port. Throws if there is none yet. */
    const PortData& output(const String& port = "") const;
    /** @brief The same, for a port that carries an image. */
    Image image(const String& port = "") const;
    /** @brief The same, for a port that carries a transform. */
    Transform transform(const String& port = "") const;

    /** @brief What errors call it. */
    const String& name() const;
    /** @brief How often execute() has run to its end. */
    int64 runs() const;

protected:
    /** @brief Declares the ports. */
    explicit ProcessObject(const String& name, const std::vector<String>& inputs = {"image"},
                           const std::vector<String>& outputs = {"image"});

    /** @brief Makes the outputs from the inputs. The pipeline's OpenCL context, if it has one, is current. */
    virtual void execute() = 0;

    /** @brief Whether a port has data. */
    bool hasInput(const String& port = "") const;
    /** @brief Whether its data is new since execute() last ran to its end. */
    bool inputChanged(const String& port = "") const;
    /** @brief Whether modified() has been called since then. */
    bool settingsChanged() const;
    /** @brief The data of a port. Throws if it has none. */
    const PortData& input(const String& port = "") const;
    /** @brief The same, for an image. Do not write to it. */
    Image inputImage(const String& port = "") const;
    /** @brief The same, for a transform. */
    Transform inputTransform(const String& port = "") const;

    /** @brief Publishes a result. Other threads may still read an earlier one, so do not write to that again. */
    void setOutput(const PortData& data, const String& port = "");
    /** @brief Publishes a new image with the grid, pixel type, channels and frames of @p like, for you to fill. */
    Image outputLike(const Image& like, const String& port = "");

    /** @brief Gives the object an OpenCL C program. Set it before making the pipeline, which then picks a device that
    can run it. */
    void setProgram(const String& source, const String& buildOptions = "");
    /** @brief A kernel of that program in the pipeline's context. It is built once, and keeps its arguments. */
    Kernel kernel(const String& kernelName);
    /** @brief The pipeline's device, as the functions of this module take it. Valid in execute(). */
    const String& device() const;

private:
    friend class Pipeline;
    struct State;
    std::unique_ptr<State> state_;
};

/** @brief Settings of a Streamer. */
struct StreamOptions {
    bool loop = false;    //!< Start again after the last frame.
    double frameRate = 0; //!< The most frames a second; 0 for no limit. None is dropped if the pipeline is slower.
    int queueSize = 4;    //!< How many frames are read ahead, from 1 to 1024.
};

/** @brief A source of frames. A pipeline reads and uploads them ahead, on other threads. */
class CV_EXPORTS Streamer : public ProcessObject {
public:
    /** @brief Gives a frame, or an empty image after the last. Unless the stream has a known count, calls come one at a
    time and in order. */
    virtual Image read(int64 index) = 0;

    /** @brief The number of frames, or -1 if only read() can tell. */
    int64 count() const { return count_; }
    /** @brief The index of the frame on the output port, or -1 before the first. */
    int64 index() const { return index_; }
    /** @brief Its settings. */
    const StreamOptions& options() const { return options_; }

protected:
    /** @brief With a @p count, several frames are read at once. */
    explicit Streamer(const String& name, const StreamOptions& options = StreamOptions(), int64 count = -1);

private:
    friend class Pipeline;
    void execute() final {}

    StreamOptions options_;
    int64 count_;
    int64 index_ = -1;
};

/** @brief A sink of frames. A pipeline downloads and writes them behind, on other threads. Its output is its input. */
class CV_EXPORTS Writer : public ProcessObject {
public:
    /** @brief Takes a frame, which is on the host. A pipeline counts its frames from 0. */
    virtual void write(int64 index, const Image& frame) = 0;

protected:
    /** @brief Up to @p queueSize frames wait to be written. Calls of write() come one at a time and in order, unless
    they may be @p concurrent. */
    explicit Writer(const String& name, int queueSize = 4, bool concurrent = false);

    /** @brief Called before the first frame for each streamer that feeds it. It may throw to refuse that one. */
    virtual void checkSource(const Streamer&) const {}

private:
    friend class Pipeline;
    void execute() final;

    int queueSize_;
    bool concurrent_;
};

/** @brief Runs some process objects, and all that feed them, on one device.

@code
Pipeline pipeline(last, "gpu");
while (pipeline.next())
    show(last->image());
@endcode

An error in any object, streamer or writer is thrown by the call that needs its result. A cv::Exception gains the
object's name. The pipeline stays usable: next() then goes on to the following frame.
*/
class CV_EXPORTS Pipeline {
public:
    /** @brief The device `auto` is the thread's current OpenCL context, or else the strongest GPU. With neither, it is
    the CPU, or the strongest OpenCL device if an object has a program. */
    explicit Pipeline(const std::shared_ptr<ProcessObject>& end, const String& device = "auto");
    /** @overload */
    explicit Pipeline(const std::vector<std::shared_ptr<ProcessObject>>& ends, const String& device = "auto");
    /** @brief Waits for queued writes and for reads that have begun, and ends all threads. It can only log an error of
    a writer, so call finish() first. */
    ~Pipeline();
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;

    /** @brief Runs what is out of date, and then finish(). A stream stays at its frame, or takes its first. */
    void update();
    /** @brief Moves all streams on by a frame, and runs what is out of date. When one has ended, it calls finish() and
    returns false. A pipeline with no streamer has one frame. */
    bool next();
    /** @brief Calls next() to the end, and returns the number of frames. */
    int64 run();
    /** @brief Waits until all frames so far are written. */
    void finish();

    /** @brief Sets a function that is called before each frame and every 50 ms of waiting, and may throw to stop. */
    void setInterruptCheck(std::function<void()> check);
    /** @brief `cpu` or `opencl:N`. */
    const String& device() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

//! @}

} // namespace cv::oclreg

#endif
