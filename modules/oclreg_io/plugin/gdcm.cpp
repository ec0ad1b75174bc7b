#include "gdcm.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <gdcmAttribute.h>
#include <gdcmImageApplyLookupTable.h>
#include <gdcmImageChangePhotometricInterpretation.h>
#include <gdcmImageChangePlanarConfiguration.h>
#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmSequenceOfItems.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

using namespace cv::oclreg::detail;
using Colours = gdcm::PhotometricInterpretation;

/// An error of our own. GDCM's exceptions only quote its source.
struct Refusal : std::runtime_error {
    using runtime_error::runtime_error;
};

void require(bool succeeded, const std::string& cause) {
    if (!succeeded)
        throw Refusal(cause);
}

/// GDCM's filters hold their input by a reference count, so it must be on the heap.
template <typename Filter>
void apply(Filter&& filter, gdcm::SmartPointer<gdcm::Image>& image, bool (std::decay_t<Filter>::*run)()) {
    filter.SetInput(*image);
    require((filter.*run)(), "GDCM cannot decode its pixels");
    image = new gdcm::Image(filter.GetOutput());
}

/// Grey with black as the lowest value, or interleaved RGB, as in ITK.
void normaliseColours(gdcm::SmartPointer<gdcm::Image>& image) {
    const Colours::PIType stored = image->GetPhotometricInterpretation();
    if (stored == Colours::MONOCHROME2)
        return;
    gdcm::ImageChangeTransferSyntax decompress;
    decompress.SetTransferSyntax(gdcm::TransferSyntax::ImplicitVRLittleEndian);
    apply(decompress, image, &gdcm::ImageChangeTransferSyntax::Change);
    if (image->GetPlanarConfiguration() == 1) {
        gdcm::ImageChangePlanarConfiguration interleave;
        interleave.SetPlanarConfiguration(0);
        apply(interleave, image, &gdcm::ImageChangePlanarConfiguration::Change);
    }
    if (stored == Colours::PALETTE_COLOR) {
        apply(gdcm::ImageApplyLookupTable(), image, &gdcm::ImageApplyLookupTable::Apply);
    } else if (image->GetPhotometricInterpretation() != Colours::RGB) {
        gdcm::ImageChangePhotometricInterpretation convert;
        convert.SetPhotometricInterpretation(stored == Colours::MONOCHROME1 ? Colours::MONOCHROME2 : Colours::RGB);
        apply(convert, image, &gdcm::ImageChangePhotometricInterpretation::Change);
    }
}

/// An item of a sequence, from 0, or an empty set.
gdcm::DataSet itemOf(const gdcm::DataSet& set, const gdcm::Tag& tag, size_t index = 0) {
    const auto sequence = set.FindDataElement(tag) ? set.GetDataElement(tag).GetValueAsSQ() : nullptr;
    return sequence && index < sequence->GetNumberOfItems() ? sequence->GetItem(index + 1).GetNestedDataSet()
                                                            : gdcm::DataSet();
}

template <uint16_t Group, uint16_t Element>
void readIfPresent(const gdcm::DataSet& set, std::initializer_list<double*> values) {
    gdcm::Attribute<Group, Element> attribute{};
    if (!set.FindDataElement(attribute.GetTag()) || set.GetDataElement(attribute.GetTag()).IsEmpty())
        return;
    attribute.SetFromDataSet(set);
    unsigned index = 0;
    for (double* value : values)
        *value = attribute.GetValues()[index++];
}

/// Takes what each set has. GDCM's own values depend on the image's class, and are wrong if frames are out of order.
void readPlane(const gdcm::DataSet& position, const gdcm::DataSet& orientation, const gdcm::DataSet& measures,
               const gdcm::DataSet& rescale, DicomPlane& slice) {
    readIfPresent<0x0020, 0x0032>(position, {&slice.position[0], &slice.position[1], &slice.position[2]});
    double *const x = slice.alongRow.data(), *const y = slice.alongColumn.data();
    readIfPresent<0x0020, 0x0037>(orientation, {x, x + 1, x + 2, y, y + 1, y + 2});
    readIfPresent<0x0028, 0x0030>(measures, {&slice.spacing[1], &slice.spacing[0]});
    readIfPresent<0x0028, 0x1052>(rescale, {&slice.intercept});
    readIfPresent<0x0028, 0x1053>(rescale, {&slice.slope});
}

/// An enhanced image has functional groups: one set that its frames share, and one for each frame.
void readGroups(const gdcm::DataSet& groups, DicomPlane& slice) {
    readPlane(itemOf(groups, {0x0020, 0x9113}), itemOf(groups, {0x0020, 0x9116}), itemOf(groups, {0x0028, 0x9110}),
              itemOf(groups, {0x0028, 0x9145}), slice);
}

std::vector<DicomPlane> readPlanes(const gdcm::Image& image, const gdcm::DataSet& file, int frames) {
    const auto three = [](const double* values) { return std::array{values[0], values[1], values[2]}; };
    DicomPlane first{three(image.GetOrigin()),
                     three(image.GetDirectionCosines()),
                     three(image.GetDirectionCosines() + 3),
                     {image.GetSpacing(0), image.GetSpacing(1), image.GetSpacing(2)},
                     image.GetSlope(),
                     image.GetIntercept()};
    const auto has = [&](uint16_t group, uint16_t element) { return file.FindDataElement(gdcm::Tag(group, element)); };
    if (has(0x0018, 0x6011)) // GDCM gives the centimetres of one ultrasound region, which ITK ignores.
        first.spacing = {1, 1, 1};
    const bool xRay = has(0x0018, 0x1164) && !has(0x0020, 0x0032); // GDCM knows which of its two spacings counts.
    readPlane(file, file, xRay ? gdcm::DataSet() : file, file, first);
    readIfPresent<0x0018, 0x0088>(file, {&first.spacing[2]});
    readGroups(itemOf(file, {0x5200, 0x9229}), first);

    std::vector<DicomPlane> planes(frames, first);
    const auto &x = first.alongRow, &y = first.alongColumn;
    const std::array normal{x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]};
    for (int frame = 0; frame < frames; ++frame) {
        for (int axis = 0; axis < 3; ++axis)
            planes[frame].position[axis] += frame * first.spacing[2] * normal[axis];
        readGroups(itemOf(file, {0x5200, 0x9230}, frame), planes[frame]);
    }
    return planes;
}

/// Some scanners put signed values into an unsigned JPEG 2000 stream. The header is what counts.
void restoreSign(const gdcm::DataSet& file, DicomReply& reply, std::vector<char>& pixels) {
    double isSigned = 0, bits = 16;
    readIfPresent<0x0028, 0x0103>(file, {&isSigned});
    readIfPresent<0x0028, 0x0101>(file, {&bits});
    if (isSigned == 0 || reply.channels * reply.valueBytes != 2 || bits < 1 || bits > 16)
        return;
    const int sign = 1 << (static_cast<int>(bits) - 1);
    auto* const values = reinterpret_cast<int16_t*>(pixels.data());
    std::transform(values, values + pixels.size() / 2, values,
                   [sign](int stored) { return static_cast<int16_t>((stored & (sign - 1)) - (stored & sign)); });
    reply.isSigned = 1;
}

void send(std::FILE* output, const void* bytes, size_t count) {
    if (std::fwrite(bytes, 1, count, output) != count || std::fflush(output) != 0)
        std::_Exit(EXIT_FAILURE); // Nobody listens any more.
}

void sendImage(std::FILE* output, const char* path) {
    gdcm::ImageReader reader;
    reader.SetFileName(path);
    require(reader.Read(), "GDCM cannot read it as an image");
    const gdcm::DataSet& file = reader.GetFile().GetDataSet();
    gdcm::SmartPointer<gdcm::Image> image = new gdcm::Image(reader.GetImage());
    const int frames = image->GetNumberOfDimensions() == 3 ? static_cast<int>(image->GetDimension(2)) : 1;
    const std::vector<DicomPlane> planes = readPlanes(*image, file, frames);

    normaliseColours(image);
    using Format = gdcm::PixelFormat;
    const Format& format = image->GetPixelFormat();
    const auto among = [&](auto... types) { return ((format.GetScalarType() == types) || ...); };
    require(among(Format::UINT8, Format::INT8, Format::UINT16, Format::INT16, Format::UINT32, Format::INT32),
            std::string("its pixel type is not supported: ") + format.GetScalarTypeAsString());
    DicomReply reply{0,
                     frames,
                     static_cast<int>(image->GetRows()),
                     static_cast<int>(image->GetColumns()),
                     format.GetSamplesPerPixel(),
                     format.GetBitsAllocated() / 8,
                     format.GetPixelRepresentation()};
    std::vector<char> pixels(size_t{image->GetRows()} * image->GetColumns() * frames * reply.channels *
                             reply.valueBytes);
    require(!pixels.empty() && image->GetBufferLength() == pixels.size() && image->GetBuffer(pixels.data()),
            "GDCM cannot decode its pixels");
    restoreSign(file, reply, pixels);
    send(output, &reply, sizeof reply);
    send(output, planes.data(), planes.size() * sizeof(DicomPlane));
    send(output, pixels.data(), pixels.size());
}

void sendError(std::FILE* output, const char* cause) {
    DicomReply reply{};
    reply.errorBytes = std::strlen(cause);
    send(output, &reply, sizeof reply);
    send(output, cause, reply.errorBytes);
}

} // namespace

int main(int argc, char** argv) {
    // GDCM and its codecs print as they please, and a crash should leave no core file.
    std::FILE* const output = fdopen(dup(STDOUT_FILENO), "wb");
    const rlimit none{0, 0};
    if (output == nullptr || std::freopen("/dev/null", "w", stdout) == nullptr ||
        std::freopen("/dev/null", "w", stderr) == nullptr || setrlimit(RLIMIT_CORE, &none) != 0)
        return EXIT_FAILURE;
    send(output, &dicomGreeting, 1);
    for (int k = 1; k < argc; ++k) {
        try {
            sendImage(output, argv[k]);
        } catch (const Refusal& refusal) {
            sendError(output, refusal.what());
        } catch (...) {
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
