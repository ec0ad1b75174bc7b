#include "../file/text.hpp"
#include "../transform/files.hpp"
#include "../transform/itk.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "transform_file.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg {

namespace detail {

namespace {

namespace fs = std::filesystem;

constexpr size_t longestChain = 256;

/// From the working directory or, failing that, from the folder of the file that names it.
std::string locateBeside(const ParameterFile& file, const std::string& name) {
    const fs::path beside = fs::path(file.path()).parent_path() / name;
    std::error_code ignored;
    return !fs::exists(name, ignored) && fs::exists(beside, ignored) ? beside.string() : name;
}

/// The keys Size, Spacing, Origin and Direction after `prefix`. The direction is stored column by column.
Geometry indexGridIn(const ParameterFile& file, const std::string& prefix, int dims) {
    Geometry grid;
    grid.dims = dims;
    file.vector(prefix + "Size", dims);
    for (int axis = 0; axis < dims; ++axis)
        grid.size[axis] = file.get(prefix + "Size", 1, axis);
    grid.spacing = file.vector(prefix + "Spacing", dims, grid.spacing);
    grid.origin = file.vector(prefix + "Origin", dims);
    if (file.has(prefix + "Direction")) {
        const std::vector<double> columns = file.numbers(prefix + "Direction", static_cast<size_t>(dims) * dims);
        for (int k = 0; k < dims * dims; ++k)
            grid.direction(k % dims, k / dims) = columns[k];
    }
    grid.validate();
    return grid;
}

Geometry startingAt(Geometry grid, const Vec3d& index) {
    grid.origin += grid.direction * grid.spacing.mul(index);
    return grid;
}

/// Reads the transform of one file, without its initial one.
struct LinkReader {
    std::vector<double> parameters() const {
        const int count = file.get("NumberOfParameters", static_cast<int>(file.words("TransformParameters").size()));
        if (!file.get("UseBinaryFormatForTransformationParameters", false))
            return file.numbers("TransformParameters", count);
        const std::string path = locateBeside(file, file.required("TransformParameters"));
        return namingFile(path, [&] {
            const InputFile data(path);
            const size_t bytes = static_cast<size_t>(std::max(count, 0)) * sizeof(double);
            data.require(0, bytes);
            std::vector<double> values(bytes / sizeof(double));
            data.read(0, bytes, values.data());
            if (!checkRange(values))
                fail("a parameter is not finite");
            return values;
        });
    }

    Transform linear() const {
        const std::string name = file.word("Transform"), stem = name.substr(0, name.find("Transform"));
        ItkEntry entry{name, parameters(), {}};
        if (stem != "Translation")
            entry.fixedParameters = file.numbers("CenterOfRotationPoint", dims);
        entry.fixedParameters.push_back(file.get("ComputeZYX", false) ? 1 : 0);
        return linearFromItk(
            stem == "Euler" || stem == "Similarity" ? stem + std::to_string(dims) + "DTransform" : name, dims, entry);
    }

    Transform spline() const {
        file.required("GridSize");
        const Geometry nodes = startingAt(indexGridIn(file, "Grid", dims), file.vector("GridIndex", dims));
        const Image coefficients = vectorsFromItk(nodes, parameters(), true, "TransformParameters");
        return Transform::bspline(coefficients, file.get("BSplineTransformSplineOrder", 3));
    }

    Transform field() const {
        const Image vectors = readImage(locateBeside(file, file.required("DeformationFieldFileName")));
        return Transform::field(vectors.withGeometry(ResultRecipe(file).seen(vectors.geometry())),
                                file.get("DeformationFieldInterpolationOrder", 0));
    }

    Transform kernel() const {
        file.required("SplineKernelType");
        const std::vector<double> targets = parameters(), sources = file.numbers("FixedImageLandmarks", targets.size());
        requireCount(targets, targets.size() / dims * dims, "TransformParameters");
        std::vector<Vec3d> fixed(targets.size() / dims), moving(fixed.size());
        for (size_t k = 0; k < targets.size(); ++k) {
            fixed[k / dims].val[k % dims] = sources[k];
            moving[k / dims].val[k % dims] = targets[k];
        }
        return Transform::kernelSpline(dims, fixed, moving, splineKernelIn(file, dims));
    }

    Transform external() const {
        const std::string path = locateBeside(file, file.required("TransformFileName"));
        return namingFile(path, [&] { return fromItk(parseItkText(readText(path))); });
    }

    Transform read() const {
        using R = LinkReader;
        const auto reader = chooseByName<Transform (R::*)() const>("Transform", file.required("Transform"),
                                                                   {{"TranslationTransform", &R::linear},
                                                                    {"EulerTransform", &R::linear},
                                                                    {"SimilarityTransform", &R::linear},
                                                                    {"AffineTransform", &R::linear},
                                                                    {"BSplineTransform", &R::spline},
                                                                    {"RecursiveBSplineTransform", &R::spline},
                                                                    {"DeformationFieldTransform", &R::field},
                                                                    {"SplineKernelTransform", &R::kernel},
                                                                    {"File", &R::external}});
        refuseMissingFeatures(file);
        return (this->*reader)();
    }

    const ParameterFile& file;
    int dims;
};

int requiredDimension(const ParameterFile& file) {
    if (file.has("Optimizer") && !file.has("TransformParameters"))
        fail("this is a parameter file for a registration, not the TransformParameters file that one writes");
    const int dims = statedDimension(file);
    if (dims == 0)
        fail("the key FixedImageDimension is missing");
    return dims;
}

Transform readChain(const ParameterFile& file, ElastixLog* log, Words later) {
    Transform own = LinkReader{file, requiredDimension(file)}.read();
    if (log != nullptr) {
        warnOfKeys(file, *log);
        log->protect({file.path(), locateBeside(file, file.word("DeformationFieldFileName", file.path()))});
    }
    const std::string name =
        file.word("InitialTransformParameterFileName", file.word("InitialTransformParametersFileName"));
    if (name.empty() || name == "NoInitialTransform")
        return own;
    const std::string path = locateBeside(file, name);
    later.push_back(file.path());
    std::error_code ignored;
    for (const std::string& other : later)
        if (fs::equivalent(other, path, ignored) || later.size() > longestChain)
            fail(format("the chain of initial transforms runs in a circle, or is over %zu files long", longestChain));
    const Transform initial = namingFile(path, [&] { return readChain(ParameterFile(path), log, later); });
    return (addsToInitial(file) ? Transform::sum : Transform::compose)({initial, own});
}

Geometry outputGridIn(const ParameterFile& file, const ResultRecipe& recipe) {
    if (!file.has("Size"))
        return {};
    const int dims = requiredDimension(file);
    Geometry grid = indexGridIn(file, "", dims);
    grid.origin = startingAt(recipe.seen(grid), file.vector("Index", dims)).origin;
    return grid;
}

} // namespace

bool addsToInitial(const ParameterFile& file) {
    return chooseByName<bool>("HowToCombineTransforms", file.word("HowToCombineTransforms", "Compose"),
                              {{"Compose", false}, {"Add", true}});
}

SplineKernel splineKernelIn(const ParameterFile& file, int dims) {
    using Kind = SplineKernel::Kind;
    SplineKernel kernel{Kind::ThinPlate, file.get("SplineRelaxationFactor", 0.0), file.get("SplinePoissonRatio", 0.3)};
    if (dims == 2) // There elastix has one kernel under every name.
        return kernel;
    kernel.kind = chooseByName<Kind>("SplineKernelType", file.word("SplineKernelType", "ThinPlateSpline"),
                                     {{"ThinPlateSpline", Kind::ThinPlate},
                                      {"VolumeSpline", Kind::Volume},
                                      {"ElasticBodySpline", Kind::ElasticBody},
                                      {"ElasticBodyReciprocalSpline", Kind::ElasticBodyReciprocal}});
    // These two have the other sign in elastix.
    if (kernel.kind == Kind::ThinPlate || kernel.kind == Kind::ElasticBodyReciprocal)
        kernel.stiffness = -kernel.stiffness;
    return kernel;
}

TransformFile::TransformFile(const std::string& path, ElastixLog* log) {
    namingFile(path, [&] {
        const ParameterFile file(path);
        transform = readChain(file, log, {});
        recipe = ResultRecipe(file);
        indexGrid = indexGridIn(file, "", requiredDimension(file));
        grid = outputGridIn(file, recipe);
    });
}

Transform readElastixMapping(const std::string& path) {
    const ParameterFile file(path);
    if (!file.get("UseDirectionCosines", true) &&
        indexGridIn(file, "", requiredDimension(file)).direction != Matx33d::eye())
        fail("with UseDirectionCosines false, its points are not in the world: apply it with oclreg transformix");
    return readChain(file, nullptr, {});
}

} // namespace detail

Geometry readElastixGrid(const String& path) {
    using namespace detail;
    return namingFile(path, [&] {
        const bool isText = endsWith(path, ".txt") || endsWith(path, ".toml");
        return isText && ParameterFile::recognises(path, readText(path)) ? outputGridIn(ParameterFile(path), {})
                                                                         : Geometry();
    });
}

} // namespace cv::oclreg
