// lucida._core: the C++ library as it is. The package around it checks arguments and keeps threads apart.
#include <lucida/lucida.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace lucida {
namespace {

namespace nb = nanobind;

template <class Number, class... Shape>
using Input = nb::ndarray<const Number, nb::c_contig, nb::device::cpu, Shape...>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

template <class Number, class... Shape>
std::vector<Number> numbersOf(const Input<Number, Shape...>& array) {
    return {array.data(), array.data() + array.size()};
}

template <class Channel>
std::string addImage(SceneDescription& scene, const Input<Channel, nb::shape<-1, -1, 4>>& image) {
    return scene.addImage(
        Pixels<Channel>{static_cast<int>(image.shape(1)), static_cast<int>(image.shape(0)), numbersOf(image)});
}

template <class Channel, class... Arguments>
auto asArray(Pixels<Channel> (PathTracer::*read)(Arguments...)) {
    return [read](PathTracer& tracer, Arguments... arguments) {
        auto pixels = std::make_unique<Pixels<Channel>>();
        {
            const nb::gil_scoped_release release;
            *pixels = (tracer.*read)(arguments...);
        }
        Pixels<Channel>& kept = *pixels;
        const nb::capsule owner(pixels.release(),
                                [](void* own) noexcept { delete static_cast<Pixels<Channel>*>(own); });
        return nb::ndarray<nb::numpy, Channel>(
            kept.rgba.data(), {static_cast<size_t>(kept.height), static_cast<size_t>(kept.width), 4}, owner);
    };
}

// A flat array that takes the numbers over.
template <class Number>
nb::object arrayOf(std::vector<Number> numbers) {
    auto* kept = new std::vector<Number>(std::move(numbers));
    const nb::capsule owner(kept, [](void* own) noexcept { delete static_cast<std::vector<Number>*>(own); });
    return nb::cast(nb::ndarray<nb::numpy, Number>(kept->data(), {kept->size()}, owner));
}

template <class Work>
auto unlocked(const Work& work) {
    const nb::gil_scoped_release release;
    return work();
}

nb::tuple arraysOf(Labels labels) {
    return nb::make_tuple(arrayOf(std::move(labels.depth)), arrayOf(std::move(labels.position)),
                          arrayOf(std::move(labels.normal)), arrayOf(std::move(labels.uv)),
                          arrayOf(std::move(labels.instance)), arrayOf(std::move(labels.part)),
                          arrayOf(std::move(labels.material)), labels.materials);
}

void bindArrays(nb::module_& module) {
    module.def("mesh_named", [](const std::string& name) {
        const MeshArrays mesh = SceneDescription::meshNamed(name);
        return nb::make_tuple(arrayOf(mesh.positions), arrayOf(mesh.indices), arrayOf(mesh.normals), arrayOf(mesh.uvs),
                              arrayOf(mesh.colors));
    });
    module.def("image_named", [](const std::string& name) {
        const Pixels<std::uint8_t> bytes = SceneDescription::bytesNamed(name);
        const Pixels<float> floats = SceneDescription::floatsNamed(name);
        return nb::make_tuple(bytes.width + floats.width, bytes.width > 0 ? arrayOf(bytes.rgba) : arrayOf(floats.rgba));
    });
}

struct Hold {
    std::shared_ptr<const void> asset;
};

void bindScene(nb::module_& module) {
    nb::class_<Hold>(module, "Hold").def("__bool__", [](const Hold& hold) { return hold.asset != nullptr; });
    nb::enum_<Convention>(module, "Convention").value("opencv", Convention::OpenCv).value("opengl", Convention::OpenGl);
    nb::class_<SceneDescription>(module, "Scene")
        .def(nb::init<>())
        .def_static("load", &SceneDescription::load, Unlocked())
        .def_static("parse", &SceneDescription::parse, Unlocked())
        .def("copy", [](const SceneDescription& scene) { return scene; })
        .def("text", &SceneDescription::text, Unlocked())
        .def("save", &SceneDescription::save, Unlocked())
        .def("remove", &SceneDescription::remove, Unlocked())
        .def("object_ids", &SceneDescription::objectIds, Unlocked())
        .def("bounds", &SceneDescription::bounds, nb::arg("object").none(), Unlocked())
        .def("matrix_of", &SceneDescription::matrixOf, Unlocked())
        .def("set_matrix", &SceneDescription::setMatrix, Unlocked())
        .def("camera_matrix", &SceneDescription::cameraMatrix, Unlocked())
        .def("set_camera_matrix", &SceneDescription::setCameraMatrix, Unlocked())
        .def("intrinsics", &SceneDescription::intrinsics, Unlocked())
        .def("get", &SceneDescription::get, Unlocked())
        .def("set", &SceneDescription::setChecked, Unlocked())
        .def("add", &SceneDescription::addChecked, Unlocked())
        .def("release", [](SceneDescription& scene, const std::string& name) { return Hold{scene.release(name)}; })
        .def("add_bytes", &addImage<std::uint8_t>)
        .def("add_floats", &addImage<float>)
        .def("add_model",
             [](SceneDescription& scene, const Input<float>& positions, const Input<std::uint32_t>& indices,
                const Input<float>& normals, const Input<float>& uvs, const Input<float>& colors) {
                 return scene.addModel(
                     {numbersOf(positions), numbersOf(indices), numbersOf(normals), numbersOf(uvs), numbersOf(colors)});
             });
}

// Python's own signal handlers run only when they are asked to.
void render(PathTracer& tracer, int samples, const nb::callable& report) {
    const nb::gil_scoped_release release;
    tracer.render(samples, [&](int added) {
        const nb::gil_scoped_acquire locked;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        return nb::cast<bool>(report(added));
    });
}

void bindTracer(nb::module_& module) {
    module.def("layer_names", &PathTracer::layerNames);
    nb::class_<ModelPart>(module, "Part").def_ro("name", &ModelPart::name).def_ro("size", &ModelPart::size);
    nb::class_<Statistics>(module, "Statistics")
        .def_ro("seconds", &Statistics::seconds)
        .def_ro("rays", &Statistics::rays)
        .def_ro("mesh_uploads", &Statistics::meshUploads)
        .def_ro("kernels", &Statistics::kernels);
    nb::class_<PathTracer>(module, "PathTracer")
        .def(nb::init<std::optional<int>>(), nb::arg("device").none())
        .def("split_bounces", &PathTracer::splitBounces)
        .def("set_scene", &PathTracer::setScene, Unlocked())
        .def("render", &render)
        .def("samples", &PathTracer::samples)
        .def("statistics", &PathTracer::statistics)
        .def("radiance", asArray(&PathTracer::radiance))
        .def("screen", asArray(&PathTracer::screen))
        .def("layer", asArray(&PathTracer::layerNamed))
        .def("size", &PathTracer::size)
        .def("labels", [](PathTracer& tracer) { return arraysOf(unlocked([&] { return tracer.labels(); })); })
        .def("cast",
             [](PathTracer& tracer, const Input<double>& origins, const Input<double>& directions) {
                 return arraysOf(unlocked([&] { return tracer.cast(numbersOf(origins), numbersOf(directions)); }));
             })
        .def("flow",
             [](PathTracer& tracer, const SceneDescription& later) {
                 Flow flow = unlocked([&] { return tracer.flow(later); });
                 return nb::make_tuple(arrayOf(std::move(flow.vectors)), arrayOf(std::move(flow.occluded)));
             })
        .def("amodal_pixels",
             [](PathTracer& tracer) {
                 nb::dict arrays;
                 for (auto& [id, pixels] : unlocked([&] { return tracer.amodalPixels(); }))
                     arrays[nb::int_(id)] = arrayOf(std::move(pixels));
                 return arrays;
             })
        .def("parts", &PathTracer::parts)
        .def("save", &PathTracer::save, Unlocked());
}

}  // namespace
}  // namespace lucida

NB_MODULE(_core, module) {               // NOLINT: nanobind's macro
    nanobind::set_leak_warnings(false);  // what a script keeps until it ends is no leak
    const nanobind::exception<std::runtime_error> error(module, "Error", PyExc_RuntimeError);
    error.attr("__module__") = "lucida";
    module.def("version", &lucida::version);
    lucida::bindArrays(module);
    lucida::bindScene(module);
    lucida::bindTracer(module);
}
