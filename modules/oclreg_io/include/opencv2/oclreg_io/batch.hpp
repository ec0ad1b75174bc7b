#ifndef OPENCV_OCLREG_IO_BATCH_HPP
#define OPENCV_OCLREG_IO_BATCH_HPP

#include "opencv2/oclreg/registration.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg_io
//! @{

/** @brief The files of one registration. */
struct CV_EXPORTS BatchPair {
    String fixed;      //!< The image that stays.
    String moving;     //!< The image that is moved onto it.
    String name;       //!< For its result folder. If empty, one is made from the paths.
    String fixedMask;  //!< May be empty.
    String movingMask; //!< May be empty.
    String transform;  //!< The name of a TransformKind, or empty for that of the options.
};

/** @brief Reads a table with the columns `fixed` and `moving`, and any of `name`, `fixed_mask`, `moving_mask` and
`transform`. Its paths are relative to its own folder. */
CV_EXPORTS std::vector<BatchPair> readPairs(const String& path);

/** @brief What has become of a pair. */
enum class PairStatus {
    Pending, //!< It has no result for its present inputs and settings yet.
    Success, //!< Its result is saved.
    Failure, //!< Its result is saved, but the registration's verdict is not to trust it.
    Error,   //!< It could not be read, registered or saved. The next run tries again.
};

/** @brief `pending`, `success`, `failure` or `error`. */
CV_EXPORTS String nameOf(PairStatus status);

/** @brief A row of the summary. */
struct CV_EXPORTS PairReport {
    BatchPair pair;                          //!< Its name is that of its folder.
    PairStatus status = PairStatus::Pending; //!< See also `message`.
    String message;                          //!< The grounds for the verdict, or the error.
    String device;                           //!< What did the work.
    double seconds = 0;                      //!< Of the registration, without reading and writing.
    bool inShard = false;                    //!< Whether it was this call's to do.
    bool resumed = false;                    //!< Whether an earlier run had finished it.
};

/** @brief Settings of registerBatch(). */
struct CV_EXPORTS BatchOptions {
    /** For every pair. Masks, landmarks and an initial transform are errors; its device and progress are not used. */
    RegistrationOptions registration;
    std::vector<String> devices = {"auto"}; //!< `auto` is every GPU, or the CPU if there is none.
    int jobs = 1;                           //!< The pairs that each device registers at once, up to 256.
    /** This call takes every `shards`th pair, from number `shard` on. Shard `shards` is the same as shard 0. */
    int shard = 0;
    int shards = 1;                  //!< How many calls share the list and the folder.
    bool redo = false;               //!< Register finished pairs again.
    std::vector<String> otherInputs; //!< These, like the images, are never overwritten.
    /** Called on the caller's thread as each pair of the shard ends, or is found finished. */
    std::function<void(const PairReport&)> onPair;
    /** Called on the caller's thread every 50 ms. If it or `onPair` throws, the batch stops and keeps what is done. */
    std::function<void()> interruptCheck;
};

/** @brief Registers each pair, and saves it as saveResult() does in a folder of its own within @p folder.

A pair that is there already, from the same files and settings, is not done again. A bad pair does not stop the others.
`summary.csv` in @p folder, like the return value, lists all pairs, those of other shards too.
*/
CV_EXPORTS std::vector<PairReport> registerBatch(const std::vector<BatchPair>& pairs, const String& folder,
                                                 const BatchOptions& options = BatchOptions());

//! @}

} // namespace cv::oclreg

#endif
