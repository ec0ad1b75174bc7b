// What a batch's folder records: batch.json for each pair, and the summary of all.
#pragma once

#include "opencv2/oclreg_io/batch.hpp"

#include <filesystem>

namespace cv::oclreg::detail {

/// Any thread may call it, each for its own pair. So may other processes, with no lock.
class Ledger {
public:
    /// Creates the folder. Throws if the summary would replace an input.
    Ledger(const String& folder, const std::vector<BatchPair>& pairs, const BatchOptions& options);

    String folderOf(const BatchPair& pair) const { return (folder_ / pair.name).string(); }
    /// The options that a pair is registered with, but for its masks. Throws if its transform has no such name.
    RegistrationOptions optionsOf(const BatchPair& pair) const;
    /// The settings, and the name, size and time of each input file. A result holds for as long as this stays the same.
    std::string fingerprintOf(const BatchPair& pair) const;

    /// Fills in the report from the pair's record if that still holds, and otherwise makes it pending.
    void recall(PairReport& report) const;
    /// Removes the record, and what a killed run left half written.
    void erase(const BatchPair& pair) const;
    void record(const PairReport& report, const std::string& fingerprint) const;

    /// Recalls the pairs of other shards, and writes the summary.
    void summarise(std::vector<PairReport>& reports) const;

private:
    std::filesystem::path folder_, realFolder_;
    RegistrationOptions registration_;
};

} // namespace cv::oclreg::detail
