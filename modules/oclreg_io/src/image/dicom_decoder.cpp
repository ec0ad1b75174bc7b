#include "dicom_decoder.hpp"

#include "../../plugin/gdcm.hpp"
#include "../file/input.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cv::oclreg::detail {

namespace {

std::string besideThisLibrary(const char* name) {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&besideThisLibrary), &library);
    std::error_code ignored;
    return std::filesystem::absolute(library.dli_fname, ignored).replace_filename(name).string();
}

// Found on loading, since the library's own path may be relative to a working directory that changes.
const std::string decoderProgram = besideThisLibrary("oclreg-read-dicom");

/// Starts the decoder with `output` as its standard output, and returns an errno value.
int spawnDecoder(pid_t& process, const std::vector<std::filesystem::path>& files, int output) {
    std::vector<const char*> arguments{decoderProgram.c_str()};
    for (const std::filesystem::path& file : files)
        arguments.push_back(file.c_str());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    // In a process group of its own it is spared a Ctrl-C, which would look like a corrupt file.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error =
        posix_spawn(&process, arguments[0], &actions, &attributes, const_cast<char**>(arguments.data()), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int storedDepth(const DicomReply& reply) {
    if (reply.valueBytes == 4)
        return CV_32S;
    if (reply.valueBytes == 2)
        return reply.isSigned != 0 ? CV_16S : CV_16U;
    return reply.isSigned != 0 ? CV_8S : CV_8U;
}

} // namespace

DicomDecoder::DicomDecoder(const std::vector<std::filesystem::path>& files) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        failWithErrno("cannot be read");
    pipe_ = ends[0];
    const int error = spawnDecoder(process_, files, ends[1]);
    close(ends[1]);
    char greeting = 0;
    if (error == 0 && receive(&greeting, 1) && greeting == dicomGreeting)
        return;
    stop();
    fail("DICOM needs a build with GDCM, but " + decoderProgram + " cannot be started: " +
         (error != 0 ? std::generic_category().message(error) : "it lacks a library, or is of another version"));
}

DicomDecoder::~DicomDecoder() {
    stop();
}

void DicomDecoder::stop() const {
    close(pipe_); // The process ends at its next write.
    while (process_ > 0 && waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

bool DicomDecoder::receive(void* destination, size_t count) const {
    for (size_t done = 0; done < count;) {
        const ssize_t more = ::read(pipe_, static_cast<char*>(destination) + done, count - done);
        if (more > 0)
            done += more;
        else if (more == 0 || errno != EINTR)
            return false;
    }
    return true;
}

std::vector<DicomSlice> DicomDecoder::next() {
    const auto expect = [&](void* destination, size_t count) {
        if (!receive(destination, count))
            fail("it is corrupt, or of a kind that GDCM cannot decode: GDCM stopped on it");
    };
    DicomReply reply{};
    expect(&reply, sizeof reply);
    if (reply.errorBytes > 0) {
        std::string cause(reply.errorBytes, ' ');
        expect(cause.data(), cause.size());
        fail(cause);
    }
    std::vector<DicomPlane> planes(reply.frames);
    expect(planes.data(), planes.size() * sizeof(DicomPlane));
    std::vector<DicomSlice> slices;
    for (const DicomPlane& plane : planes) {
        const Mat pixels(reply.rows, reply.columns, CV_MAKETYPE(storedDepth(reply), reply.channels));
        expect(pixels.data, pixels.total() * pixels.elemSize());
        if (reply.valueBytes == 4 && reply.isSigned == 0 && !checkRange(pixels, true, nullptr, 0))
            fail("values beyond 31 bits are not supported");
        slices.push_back({pixels, Vec3d(plane.position.data()), Vec3d(plane.alongRow.data()),
                          Vec3d(plane.alongColumn.data()), Vec3d(plane.spacing.data()), plane.slope, plane.intercept,
                          ""});
    }
    return slices;
}

} // namespace cv::oclreg::detail
