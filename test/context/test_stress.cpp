#include "context/fixture.hpp"

#include <atomic>
#include <mutex>
#include <optional>

namespace opencv_test {
namespace {

using ContextStress = TwoContexts;

/// A volume that threads hand to each other, with what it should hold.
struct Slot {
    std::mutex mutex;
    UMat matrix;
    Mat model;
    Image image;
    Mat imageModel;
};

std::vector<Range> randomBox(RNG& rng) {
    std::vector<Range> box;
    for (int axis = 0; axis < 3; ++axis) {
        const int start = rng.uniform(0, 3);
        box.emplace_back(start, start + 2);
    }
    return box;
}

/// One random operation on `slot`, which may read `other`, while some context is current.
void operate(RNG& rng, Slot& slot, const Slot& other) {
    const ExecutionContext current = ExecutionContext::getCurrent();
    const std::vector<Range> to = randomBox(rng);
    const std::vector<Range> from = randomBox(rng);
    const int operation = rng.uniform(0, 11);
    std::optional<ContextScope> owner; // Outputs must be in the current context.
    if (operation < 4)
        owner.emplace(ownerOf(slot.matrix));
    switch (operation) {
    case 0: oclreg::copyTo(other.matrix(from), slot.matrix(to)); return other.model(from).copyTo(slot.model(to));
    case 1:
        oclreg::copyTo(other.matrix, slot.matrix, clone(other.model > 60, current));
        return other.model.copyTo(slot.model, other.model > 60);
    case 2:
        convertTo(other.matrix(from), slot.matrix(to), CV_32F, -1, 120);
        return other.model(from).convertTo(slot.model(to), CV_32F, -1, 120);
    case 3:
        setTo(slot.matrix(to), from[0].start);
        slot.model(to).setTo(from[0].start);
        return;
    case 4: other.matrix(from).copyTo(slot.matrix(to)); return other.model(from).copyTo(slot.model(to));
    case 5: other.model(from).copyTo(slot.matrix(to)); return other.model(from).copyTo(slot.model(to));
    case 6:
        slot.matrix.getMat(ACCESS_RW) += 1;
        slot.model += 1;
        return;
    case 7: return moveTo(slot.matrix, current);
    case 8: {
        const ExecutionContext where = isCompatible(slot.matrix, current) ? current : ownerOf(slot.matrix);
        Kernel(incrementSource, "increment", "", where).set("a", slot.matrix).run(slot.model.total());
        slot.model += 1;
        return;
    }
    case 9:
        Kernel(incrementSource, "increment").set("a", slot.image).run(slot.model.total());
        slot.imageModel += 1;
        return;
    default: oclreg::copyTo(other.matrix, slot.image.mat(Access::Overwrite)); other.model.copyTo(slot.imageModel);
    }
}

TEST_F(ContextStress, EightThreadsOverFourContextsMatchTheHost) {
    const std::vector<ExecutionContext> contexts = {a, b, createContext(), createContext()};
    std::vector<Slot> slots(12);
    for (size_t i = 0; i < slots.size(); ++i) {
        slots[i].model = randomMat({4, 5, 6}, CV_32F, i + 1);
        slots[i].matrix = clone(slots[i].model, contexts[i % 4]);
        slots[i].imageModel = slots[i].model.clone();
        slots[i].image = Image(slots[i].model.clone());
    }
    const Mat constant = floats();
    const Image readByAll(constant.clone());

    const int threads = isSimulated() ? 1 : 8; // Oclgrind aborts if two threads run kernels in one context.
    const int operations = isSimulated() ? 300 : 10000;
    std::atomic<int> mismatches{0};
    onThreads(threads, [&](int thread) {
        RNG rng(thread + 1);
        std::vector<ExecutionContext> mine = contexts;
        for (const ExecutionContext& shared : contexts)
            mine.push_back(shared.cloneWithNewQueue());
        for (int i = 0; i < operations / threads; ++i) {
            const ExecutionContext& current = mine[rng(mine.size())];
            const ContextScope scope(current);
            const size_t first = rng(slots.size());
            Slot& slot = slots[first];
            Slot& other = slots[(first + 1 + rng(slots.size() - 1)) % slots.size()];
            const std::scoped_lock lock(slot.mutex, other.mutex);
            operate(rng, slot, other);
            if (rng(4) == 0)
                mismatches += !holds(other.matrix, other.model) + !holds(other.image.umat(current), other.imageModel) +
                              !holds(readByAll.umat(current), constant);
        }
    });
    EXPECT_EQ(mismatches, 0);
    for (const Slot& slot : slots) {
        EXPECT_TRUE(holds(slot.matrix, slot.model));
        EXPECT_TRUE(holds(slot.image.mat(), slot.imageModel));
    }
    EXPECT_EQ(readByAll.transfers().uploads, 4);
}

#ifdef __linux__
TEST_F(ContextStress, AHundredContextsLeaveMemoryFlat) {
    const Mat values(1024, 1024, CV_32F, Scalar(1));
    struct Witness : ocl::Context::UserContext {};
    const auto useOne = [&](bool launch) {
        const ExecutionContext context = createContext();
        const auto witness = std::make_shared<Witness>();
        context.getContext().setUserContext(witness);
        const ContextScope scope(context);
        const Image image(values.clone());
        if (launch)
            Kernel(incrementSource, "increment").set("a", image).run(1);
        EXPECT_TRUE(holds(clone(image.umat(context), a).row(1), values.row(1)));
        return std::weak_ptr<Witness>(witness);
    };
    for (int i = 0; i < 5; ++i)
        useOne(true);
    const long kilobytes = residentKilobytes();
    const long threads = processStatus("Threads:");
    for (int i = 0; i < 100; ++i)
        ASSERT_TRUE(useOne(i % 10 == 0).expired());
    // A leak of one buffer for each context would be 400 MB.
    EXPECT_LT(residentKilobytes() - kilobytes, flatKilobytes());
    EXPECT_LE(processStatus("Threads:"), threads + 8);
}
#endif

} // namespace
} // namespace opencv_test
