#include "gdcm.hpp"

#include <gdcmAttribute.h>
#include <gdcmImageApplyLookupTable.h>
#include <gdcmImageChangePhotometricInterpretation.h>
#include <gdcmImageChangePlanarConfiguration.h>
#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmSequenceOfItems.h>
#include <mutex>

namespace {

using cv::oclreg::detail::DicomSlice;
using Colours = gdcm::PhotometricInterpretation;

void require(bool succeeded, const char* cause) {
    if (!succeeded)
        CV_Error(cv::Error::StsError, cause);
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

int depthOf(const gdcm::PixelFormat& format) {
    switch (format.GetScalarType()) {
    case gdcm::PixelFormat::UINT8: return CV_8U;
    case gdcm::PixelFormat::INT8: return CV_8S;
    case gdcm::PixelFormat::UINT16: return CV_16U;
    case gdcm::PixelFormat::INT16: return CV_16S;
    case gdcm::PixelFormat::UINT32:
    case gdcm::PixelFormat::INT32: return CV_32S;
    default:
        CV_Error(cv::Error::StsError,
                 std::string("its pixel type is not supported: ") + format.GetScalarTypeAsString());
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
               const gdcm::DataSet& rescale, DicomSlice& slice) {
    readIfPresent<0x0020, 0x0032>(position, {&slice.position[0], &slice.position[1], &slice.position[2]});
    double *const x = slice.alongRow.val, *const y = slice.alongColumn.val;
    readIfPresent<0x0020, 0x0037>(orientation, {x, x + 1, x + 2, y, y + 1, y + 2});
    readIfPresent<0x0028, 0x0030>(measures, {&slice.spacing[1], &slice.spacing[0]});
    readIfPresent<0x0028, 0x1052>(rescale, {&slice.intercept});
    readIfPresent<0x0028, 0x1053>(rescale, {&slice.slope});
}

/// An enhanced image has functional groups: one set that its frames share, and one for each frame.
void readGroups(const gdcm::DataSet& groups, DicomSlice& slice) {
    readPlane(itemOf(groups, {0x0020, 0x9113}), itemOf(groups, {0x0020, 0x9116}), itemOf(groups, {0x0028, 0x9110}),
              itemOf(groups, {0x0028, 0x9145}), slice);
}

/// Some scanners put signed values into an unsigned JPEG 2000 stream. The header is what counts.
void restoreSign(const gdcm::DataSet& file, cv::Mat& pixels) {
    double isSigned = 0, bits = 16;
    readIfPresent<0x0028, 0x0103>(file, {&isSigned});
    readIfPresent<0x0028, 0x0101>(file, {&bits});
    if (isSigned == 0 || pixels.elemSize() != 2 || bits < 1)
        return;
    const int sign = 1 << (static_cast<int>(bits) - 1);
    cv::Mat values(pixels.size(), CV_16S);
    std::transform(pixels.ptr<ushort>(), pixels.ptr<ushort>() + pixels.total(), values.ptr<short>(),
                   [sign](int stored) { return static_cast<short>((stored & (sign - 1)) - (stored & sign)); });
    pixels = values;
}

} // namespace

void oclregReadDicom(const std::string& path, std::vector<DicomSlice>& slices) {
    static std::once_flag quiet;
    std::call_once(quiet, [] {
        gdcm::Trace::WarningOff();
        gdcm::Trace::ErrorOff();
    });
    gdcm::ImageReader reader;
    reader.SetFileName(path.c_str());
    require(reader.Read(), "GDCM cannot read it as an image");
    gdcm::SmartPointer<gdcm::Image> image = new gdcm::Image(reader.GetImage());
    DicomSlice first;
    first.position = cv::Vec3d(image->GetOrigin());
    first.alongRow = cv::Vec3d(image->GetDirectionCosines());
    first.alongColumn = cv::Vec3d(image->GetDirectionCosines() + 3);
    first.spacing = {image->GetSpacing(0), image->GetSpacing(1), image->GetSpacing(2)};
    first.slope = image->GetSlope();
    first.intercept = image->GetIntercept();
    const gdcm::DataSet& file = reader.GetFile().GetDataSet();
    const auto has = [&](uint16_t group, uint16_t element) { return file.FindDataElement(gdcm::Tag(group, element)); };
    if (has(0x0018, 0x6011)) // GDCM gives the centimetres of one ultrasound region, which ITK ignores.
        first.spacing = {1, 1, 1};
    const bool xRay = has(0x0018, 0x1164) && !has(0x0020, 0x0032); // GDCM knows which of its two spacings counts.
    readPlane(file, file, xRay ? gdcm::DataSet() : file, file, first);
    readIfPresent<0x0018, 0x0088>(file, {&first.spacing[2]});
    readGroups(itemOf(file, {0x5200, 0x9229}), first);

    normaliseColours(image);
    const int frames = image->GetNumberOfDimensions() == 3 ? static_cast<int>(image->GetDimension(2)) : 1;
    const int rows = static_cast<int>(image->GetRows());
    const gdcm::PixelFormat& format = image->GetPixelFormat();
    cv::Mat pixels(rows * frames, static_cast<int>(image->GetColumns()),
                   CV_MAKETYPE(depthOf(format), format.GetSamplesPerPixel()));
    require(image->GetBufferLength() == pixels.total() * pixels.elemSize() && image->GetBuffer(pixels.ptr<char>()),
            "GDCM cannot decode its pixels");
    require(format.GetScalarType() != gdcm::PixelFormat::UINT32 || cv::checkRange(pixels, true, nullptr, 0),
            "values beyond 31 bits are not supported");
    restoreSign(file, pixels);
    for (int frame = 0; frame < frames; ++frame) {
        DicomSlice& slice = slices.emplace_back(first);
        slice.pixels = pixels.rowRange(frame * rows, (frame + 1) * rows);
        slice.position += frame * first.spacing[2] * first.alongRow.cross(first.alongColumn);
        readGroups(itemOf(file, {0x5200, 0x9230}, frame), slice);
    }
}
