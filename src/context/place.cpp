#include "context/place.hpp"

#include "context/ownership.hpp"

#include <algorithm>

namespace cv::oclreg::detail {

Place::Place(InputArray array) {
    if (array.isUMat()) {
        const UMat m = array.getUMat();
        setData(m.u);
        offset = m.offset;
        steps.assign(m.step.p, m.step.p + m.dims);
    } else {
        const Mat m = array.getMat();
        host = m.data;
        steps.assign(m.step.p, m.step.p + m.dims);
    }
}

void Place::setData(UMatData* data) {
    if (contextOf(data))
        buffer = data;
    else
        host = data->data;
}

std::vector<int> sizesOf(InputArray array) {
    std::vector<int> sizes(array.sizend(nullptr));
    array.sizend(sizes.data());
    return sizes;
}

bool hasNoGaps(InputArray array) {
    if (array.isContinuous())
        return true;
    const std::vector<int> sizes = sizesOf(array);
    return Place(array).steps[0] * sizes[0] == array.total() * CV_ELEM_SIZE(array.type());
}

void collapse(Extent& extent, std::vector<Place>& places) {
    for (size_t inner = extent.size() - 1; inner > 0; --inner) {
        const size_t outer = inner - 1;
        const auto isContiguous = [&](const Place& place) {
            return place.steps[outer] == place.steps[inner] * extent[inner];
        };
        if (extent[outer] != 1 && !std::all_of(places.begin(), places.end(), isContiguous))
            continue;
        extent[inner] *= extent[outer];
        extent.erase(extent.begin() + static_cast<ptrdiff_t>(outer));
        for (Place& place : places)
            place.steps.erase(place.steps.begin() + static_cast<ptrdiff_t>(outer));
    }
}

void forEachBox(const Extent& extent, std::vector<Place> places, size_t innerAxes,
                const std::function<void(const std::vector<Place>&)>& visit) {
    std::vector<size_t> index(extent.size() - std::min(innerAxes, extent.size()));
    for (;;) {
        visit(places);
        size_t axis = index.size();
        for (; axis > 0 && index[axis - 1] + 1 == extent[axis - 1]; --axis) {
            for (Place& place : places)
                place.offset -= index[axis - 1] * place.steps[axis - 1];
            index[axis - 1] = 0;
        }
        if (axis == 0)
            return;
        ++index[axis - 1];
        for (Place& place : places)
            place.offset += place.steps[axis - 1];
    }
}

size_t volume(const Extent& extent, size_t innerAxes) {
    size_t product = 1;
    for (size_t axis = 0; axis < innerAxes; ++axis)
        product *= fromInnermost(extent, axis, 1);
    return product;
}

} // namespace cv::oclreg::detail
