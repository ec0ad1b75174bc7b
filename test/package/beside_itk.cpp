// Passes a pair through ITK's NIfTI and NRRD code and through ours in one process, and registers it.
#include "pair.hpp"

#include <itkImageFileReader.h>
#include <itkImageFileWriter.h>
#include <itkNiftiImageIOFactory.h>
#include <itkNrrdImageIOFactory.h>

int main() {
    itk::NiftiImageIOFactory::RegisterOneFactory();
    itk::NrrdImageIOFactory::RegisterOneFactory();
    using Picture = itk::Image<unsigned char, 2>;
    cv::oclreg::writeImage("ours.nii.gz", makePicture(cv::Vec3d()));
    cv::oclreg::writeImage("ours.nrrd", makePicture(trueShift));
    itk::WriteImage(itk::ReadImage<Picture>("ours.nii.gz"), "itk.nrrd");
    itk::WriteImage(itk::ReadImage<Picture>("ours.nrrd"), "itk.nii.gz");
    return findsTrueShift("itk.nrrd", "itk.nii.gz") ? 0 : 1;
}
