#include "pipeline/object_state.hpp"

#include "context/selection.hpp"

#include <algorithm>
#include <atomic>
#include <set>

namespace cv::oclreg {
namespace {

constexpr int LONGEST_QUEUE = 1024;

uint64 newStamp() {
    static std::atomic<uint64> last{0};
    return ++last;
}

template <class Ports>
auto& findPort(const String& owner, Ports& ports, const String& name, const char* kind) {
    String known;
    for (auto& port : ports) {
        if (name.empty() || port.name == name)
            return port;
        known += (known.empty() ? "; it has '" : ", '") + port.name + "'";
    }
    CV_Error(Error::StsBadArg, owner + ": it has no " + kind + (name.empty() ? "" : " '" + name + "'") + known);
}

bool isNothing(const PortData& data) {
    const auto* image = std::get_if<Image>(&data);
    return image != nullptr && image->empty();
}

template <class Kind>
Kind dataAs(const PortData& data, const String& owner, const String& port) {
    if (const auto* value = std::get_if<Kind>(&data))
        return *value;
    CV_Error(Error::StsBadArg,
             owner + ": the port '" + port + "' has " +
                 (std::is_same_v<Kind, Image> ? "a transform, not an image" : "an image, not a transform"));
}

void checkQueueSize(int size) {
    if (size < 1 || size > LONGEST_QUEUE)
        CV_Error_(Error::StsOutOfRange, ("the queue size is %d, but must be from 1 to %d", size, LONGEST_QUEUE));
}

} // namespace

std::vector<std::shared_ptr<ProcessObject>>
ProcessObject::State::upstreamOf(const std::vector<std::shared_ptr<ProcessObject>>& ends) {
    std::vector<std::shared_ptr<ProcessObject>> order;
    std::set<const ProcessObject*> seen;
    const std::function<void(const std::shared_ptr<ProcessObject>&)> visit = [&](const auto& object) {
        if (!object || !seen.insert(object.get()).second)
            return;
        for (const Input& input : object->state_->inputs)
            visit(input.source);
        order.push_back(object);
    };
    std::for_each(ends.begin(), ends.end(), visit);
    return order;
}

bool ProcessObject::State::refresh(ProcessObject& object, const String& device) {
    State& state = *object.state_;
    const auto changed = [](const Input& input) { return input.current().stamp != input.seen; };
    if (!state.modified && std::none_of(state.inputs.begin(), state.inputs.end(), changed))
        return false;
    state.device = device;
    detail::namingObject(object, [&] { object.execute(); });
    for (Input& input : state.inputs)
        input.seen = input.current().stamp;
    state.modified = false;
    ++state.runs;
    return true;
}

ProcessObject::ProcessObject(const String& name, const std::vector<String>& inputs, const std::vector<String>& outputs)
    : state_(std::make_unique<State>()) {
    state_->name = name;
    for (const std::vector<String>* names : {&inputs, &outputs})
        if (std::set<String>(names->begin(), names->end()).size() != names->size())
            CV_Error(Error::StsBadArg, name + ": two of its inputs, or two of its outputs, have one name");
    for (const String& input : inputs)
        state_->inputs.emplace_back().name = input;
    for (const String& output : outputs)
        state_->outputs.emplace_back().name = output;
}

ProcessObject::~ProcessObject() = default;

void ProcessObject::connect(const std::shared_ptr<ProcessObject>& source, const String& input, const String& output) {
    State::Input& port = findPort(name(), state_->inputs, input, "input");
    if (!source)
        CV_Error(Error::StsNullPtr, name() + ": the source to connect is null");
    const State::Output& from = findPort(source->name(), source->state_->outputs, output, "output");
    for (const auto& object : State::upstreamOf({source}))
        if (object.get() == this)
            CV_Error(Error::StsBadArg, name() + ": connecting it to " + source->name() + " would make a cycle");
    port.port = static_cast<size_t>(&from - source->state_->outputs.data());
    port.source = source;
    port.constant.data = Image();
}

void ProcessObject::connect(const PortData& constant, const String& input) {
    State::Input& port = findPort(name(), state_->inputs, input, "input");
    port.constant.data = constant;
    port.constant.stamp = newStamp();
    port.source.reset();
}

void ProcessObject::modified() {
    state_->modified = true;
}

bool ProcessObject::hasOutput(const String& port) const {
    for (const State::Output& output : state_->outputs)
        if (port.empty() || output.name == port)
            return !isNothing(output.data);
    return false;
}

const PortData& ProcessObject::output(const String& port) const {
    const State::Output& found = findPort(name(), state_->outputs, port, "output");
    if (isNothing(found.data))
        CV_Error(Error::StsBadArg, name() + ": the output '" + found.name + "' has no data; run its pipeline first");
    return found.data;
}

Image ProcessObject::image(const String& port) const {
    return dataAs<Image>(output(port), name(), findPort(name(), state_->outputs, port, "output").name);
}

Transform ProcessObject::transform(const String& port) const {
    return dataAs<Transform>(output(port), name(), findPort(name(), state_->outputs, port, "output").name);
}

const String& ProcessObject::name() const {
    return state_->name;
}

int64 ProcessObject::runs() const {
    return state_->runs;
}

bool ProcessObject::hasInput(const String& port) const {
    return !isNothing(findPort(name(), state_->inputs, port, "input").current().data);
}

bool ProcessObject::inputChanged(const String& port) const {
    const State::Input& found = findPort(name(), state_->inputs, port, "input");
    return found.current().stamp != found.seen;
}

bool ProcessObject::settingsChanged() const {
    return state_->modified;
}

const PortData& ProcessObject::input(const String& port) const {
    const State::Input& found = findPort(name(), state_->inputs, port, "input");
    if (!hasInput(port))
        CV_Error(Error::StsBadArg,
                 name() + ": the input '" + found.name + "' " +
                     (found.source ? "got nothing from " + found.source->name() : "is not connected"));
    return found.current().data;
}

Image ProcessObject::inputImage(const String& port) const {
    return dataAs<Image>(input(port), name(), findPort(name(), state_->inputs, port, "input").name);
}

Transform ProcessObject::inputTransform(const String& port) const {
    return dataAs<Transform>(input(port), name(), findPort(name(), state_->inputs, port, "input").name);
}

void ProcessObject::setOutput(const PortData& data, const String& port) {
    State::Output& found = findPort(name(), state_->outputs, port, "output");
    found.data = data;
    found.stamp = newStamp();
}

Image ProcessObject::outputLike(const Image& like, const String& port) {
    Image made(like.geometry(), like.pixelType(), like.channels(), like.frameAxes());
    setOutput(made, port);
    return made;
}

void ProcessObject::setProgram(const String& source, const String& buildOptions) {
    if (source == state_->program && buildOptions == state_->buildOptions)
        return;
    state_->program = source;
    state_->buildOptions = buildOptions;
    state_->kernels.clear();
    modified();
}

Kernel ProcessObject::kernel(const String& kernelName) {
    if (state_->program.empty())
        CV_Error(Error::StsBadArg, name() + ": it has no program for the kernel '" + kernelName + "'");
    if (device() == "cpu")
        CV_Error(Error::StsBadArg, name() + ": its program needs an OpenCL device, but the pipeline is on 'cpu'");
    const ocl::OpenCLExecutionContext context = detail::currentContext();
    auto found = state_->kernels.find(kernelName);
    if (found == state_->kernels.end() || !isCompatible(found->second.context(), context))
        found = state_->kernels.insert_or_assign(kernelName, Kernel(state_->program, kernelName, state_->buildOptions))
                    .first;
    return found->second;
}

const String& ProcessObject::device() const {
    return state_->device;
}

Streamer::Streamer(const String& name, const StreamOptions& options, int64 count)
    : ProcessObject(name, {}), options_(options), count_(std::max<int64>(count, -1)) {
    checkQueueSize(options.queueSize);
    constexpr double slowest = 1e-6;
    if (options.frameRate != 0 && !(options.frameRate >= slowest))
        CV_Error_(Error::StsOutOfRange,
                  ("the frame rate is %g, but must be at least %g, or 0 for no limit", options.frameRate, slowest));
}

Writer::Writer(const String& name, int queueSize, bool concurrent)
    : ProcessObject(name), queueSize_(queueSize), concurrent_(concurrent) {
    checkQueueSize(queueSize);
}

void Writer::execute() {
    setOutput(inputImage());
}

} // namespace cv::oclreg
