// lucida._core: the C++ library as it is. The package around it checks arguments and keeps threads apart.
#include <lucida/lucida.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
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
            const nb::gil_scoped_release unlocked;
            *pixels = (tracer.*read)(arguments...);
        }
        Pixels<Channel>& kept = *pixels;
        const nb::capsule owner(pixels.release(),
                                [](void* own) noexcept { delete static_cast<Pixels<Channel>*>(own); });
        return nb::ndarray<nb::numpy, Channel>(
            kept.rgba.data(), {static_cast<size_t>(kept.height), static_cast<size_t>(kept.width), 4}, owner);
    };
}

struct Hold {
    std::shared_ptr<const void> asset;
};

void bindScene(nb::module_& module) {
    nb::class_<Hold>(module, "Hold").def("__bool__", [](const Hold& hold) { return hold.asset != nullptr; });
    nb::class_<SceneDescription>(module, "Scene")
        .def(nb::init<>())
        .def_static("load", &SceneDescription::load, Unlocked())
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
    const nb::gil_scoped_release unlocked;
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
    lucida::bindScene(module);
    lucida::bindTracer(module);
}
