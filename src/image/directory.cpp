#include "image/directory.hpp"

#include "context/place.hpp"

#include <map>
#include <mutex>
#include <tuple>

namespace cv::oclreg::detail {
namespace {

using Key = std::tuple<const void*, const void*, size_t, int, std::vector<int>, std::vector<size_t>>;

Key keyOf(InputArray array) {
    const Place place(array);
    if (place.buffer)
        return {place.buffer, nullptr, place.offset, array.type(), sizesOf(array), place.steps};
    return {nullptr, place.start(), 0, array.type(), sizesOf(array), place.steps};
}

struct Directory {
    std::mutex mutex;
    std::multimap<Key, std::weak_ptr<Pixels>> entries;
};

Directory& directory() {
    static auto* const instance = new Directory; // Never destroyed: static images may outlive it.
    return *instance;
}

} // namespace

std::shared_ptr<void> listArray(InputArray array, std::weak_ptr<Pixels> pixels) {
    Key key = keyOf(array);
    std::unique_lock lock(directory().mutex);
    const auto entry = directory().entries.emplace(std::move(key), std::move(pixels));
    lock.unlock();
    return {nullptr, [entry](void*) {
                const std::lock_guard erasing(directory().mutex);
                directory().entries.erase(entry);
            }};
}

std::shared_ptr<Pixels> findPixels(InputArray array) {
    const Key key = keyOf(array);
    const std::lock_guard lock(directory().mutex);
    for (auto [entry, end] = directory().entries.equal_range(key); entry != end; ++entry)
        if (std::shared_ptr<Pixels> pixels = entry->second.lock())
            return pixels;
    return nullptr;
}

bool isSameArray(InputArray a, InputArray b) {
    return keyOf(a) == keyOf(b);
}

} // namespace cv::oclreg::detail
