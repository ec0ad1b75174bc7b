// Each thread takes a pair from its files to its folder, and holds a device only while it registers.
#include "../file/input.hpp"
#include "lanes.hpp"
#include "ledger.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "opencv2/oclreg_io/results.hpp"
#include "pair_list.hpp"
#include "pipeline/workers.hpp"

#include <atomic>
#include <map>
#include <optional>

namespace cv::oclreg {
namespace {

namespace fs = std::filesystem;

constexpr int MOST_JOBS = 256;

void validateBatch(const std::vector<BatchPair>& pairs, const BatchOptions& options) {
    if (pairs.empty() || options.devices.empty())
        CV_Error(Error::StsBadArg, "a batch needs at least one pair and one device");
    if (options.jobs < 1 || options.jobs > MOST_JOBS)
        CV_Error_(Error::StsOutOfRange, ("jobs is %d, but must be from 1 to %d", options.jobs, MOST_JOBS));
    if (options.shards < 1 || options.shard < 0 || options.shard > options.shards)
        CV_Error_(Error::StsOutOfRange, ("there is no shard %d of %d", options.shard, options.shards));
    const RegistrationOptions& given = options.registration;
    if (!given.fixedMask.empty() || !given.movingMask.empty() || given.initial.dims() != 0 ||
        !given.fixedLandmarks.empty() || !given.movingLandmarks.empty())
        CV_Error(Error::StsBadArg,
                 "a batch takes no landmarks or initial transform, and masks only as files of a pair");
}

/// The message of the exception that is being handled.
std::string currentError() {
    try {
        throw;
    } catch (const Exception& error) {
        return error.err;
    } catch (const std::bad_alloc&) {
        return "out of memory";
    } catch (const std::exception& error) {
        return error.what();
    }
}

class Batch {
public:
    Batch(const std::vector<BatchPair>& pairs, const String& folder, const BatchOptions& options)
        : options_(options), lanes_(options.devices, options.jobs), ledger_(folder, pairs, options) {
        for (const BatchPair& pair : detail::withFolderNames(pairs)) {
            PairReport& report = reports_.emplace_back();
            report.pair = pair;
            report.inShard = static_cast<int>((reports_.size() - 1) % options.shards) == options.shard % options.shards;
            for (const String& input : {pair.fixed, pair.moving, pair.fixedMask, pair.movingMask})
                noteInput(input);
        }
        for (const String& input : options.otherInputs)
            noteInput(input);
    }

    std::vector<PairReport> run() {
        for (PairReport& report : reports_) {
            if (report.inShard && !options_.redo)
                ledger_.recall(report);
            report.resumed = report.status == PairStatus::Success || report.status == PairStatus::Failure;
        }
        ledger_.summarise(reports_);
        try {
            runPending();
        } catch (...) {
            ledger_.summarise(reports_);
            throw;
        }
        ledger_.summarise(reports_);
        return reports_;
    }

private:
    static fs::path realPath(const String& path) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    }

    /// One pair's result must not replace another's input.
    void noteInput(const String& input) {
        if (!input.empty())
            inputsByFolder_[realPath(input).parent_path()].push_back(input);
    }

    void runPending() {
        size_t unreported = 0;
        detail::Workers workers(lanes_.threads());
        for (PairReport& report : reports_) {
            unreported += report.inShard ? 1 : 0;
            if (report.resumed)
                announce(report);
            else if (report.inShard)
                workers.submit([this, &report] { process(report); });
        }
        try {
            while (unreported > 0) {
                if (options_.interruptCheck)
                    options_.interruptCheck();
                for (const PairReport* report : takeEnded()) {
                    --unreported;
                    if (options_.onPair)
                        options_.onPair(*report);
                }
            }
        } catch (...) {
            stopping_ = true;
            throw;
        }
    }

    void announce(const PairReport& report) {
        const std::lock_guard lock(mutex_);
        ended_.push_back(&report);
        wake_.notify_one();
    }

    std::vector<const PairReport*> takeEnded() {
        std::unique_lock lock(mutex_);
        wake_.wait_for(lock, detail::CHECK_INTERVAL, [this] { return !ended_.empty(); });
        return std::exchange(ended_, {});
    }

    void process(PairReport& report) {
        std::string fingerprint;
        try {
            const auto admission = lanes_.admit();
            // Taken before reading, so that a file which changes meanwhile is noticed next time.
            fingerprint = ledger_.fingerprintOf(report.pair);
            if (stopping_ || !registerAndSave(report))
                return;
            ledger_.record(report, fingerprint);
        } catch (...) {
            report.status = PairStatus::Error;
            report.message = currentError();
            try {
                ledger_.record(report, fingerprint);
            } catch (const std::exception&) { // The report has the first error, and only other shards miss it.
            }
        }
        announce(report);
    }

    /// False if the batch was stopped first.
    bool registerAndSave(PairReport& report) {
        const BatchPair& pair = report.pair;
        if (pair.fixed.empty() || pair.moving.empty())
            detail::fail(format("the pair has no %s image", pair.fixed.empty() ? "fixed" : "moving"));
        RegistrationOptions options = ledger_.optionsOf(pair);
        const Image fixed = readImage(pair.fixed), moving = readImage(pair.moving);
        options.fixedMask = pair.fixedMask.empty() ? Image() : readImage(pair.fixedMask);
        options.movingMask = pair.movingMask.empty() ? Image() : readImage(pair.movingMask);
        options.progress = [this](const Progress&) { return !stopping_; };
        lanes_.noteVoxels(fixed.geometry().total() + moving.geometry().total());

        const String folder = ledger_.folderOf(pair);
        SaveOptions saving;
        saving.fixedPath = pair.fixed;
        saving.movingPath = pair.moving;
        saving.memoryBudget = options.memoryBudget;
        if (const auto found = inputsByFolder_.find(realPath(folder)); found != inputsByFolder_.end())
            saving.otherInputs = found->second;
        prepareResultFolder(folder, options.transform, saving);

        std::shared_ptr<const detail::Lane> lane = lanes_.acquire();
        if (stopping_)
            return false;
        std::optional<ContextScope> scope;
        if (!lane->context.empty())
            scope.emplace(lane->context);
        options.device = saving.device = lane->device;
        const RegistrationResult result = registerImages(fixed, moving, options);
        lane.reset();
        if (result.verdict == Verdict::Cancelled)
            return false;

        ledger_.erase(pair);
        saveResult(result, folder, saving);
        report.status = result.verdict == Verdict::Success ? PairStatus::Success : PairStatus::Failure;
        report.message = result.reason;
        report.device = result.device;
        report.seconds = result.seconds;
        return true;
    }

    const BatchOptions& options_;
    detail::Lanes lanes_;
    detail::Ledger ledger_;
    std::vector<PairReport> reports_;
    std::map<fs::path, std::vector<String>> inputsByFolder_;

    std::atomic<bool> stopping_{false};
    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<const PairReport*> ended_;
};

} // namespace

std::vector<PairReport> registerBatch(const std::vector<BatchPair>& pairs, const String& folder,
                                      const BatchOptions& options) {
    validateBatch(pairs, options);
    return Batch(pairs, folder, options).run();
}

} // namespace cv::oclreg
