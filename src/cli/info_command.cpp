#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "gl/device.h"
#include "gl/headless.h"
#include "io/scene/scene_reader.h"
#include "scene/layout.h"

namespace lucida {
namespace {

using Report = nlohmann::ordered_json;

void describeDevice(Report& report, std::optional<int> index) {
    report["devices"] = gl::HeadlessContext::deviceNames();
    const gl::HeadlessContext context(index);
    const gl::Device device = gl::currentDevice();
    report["device"] = device.name;
    report["opengl"] = device.version;
    report["limits"] = {{"texture_side", device.textureSide},
                        {"texture_buffer_texels", device.tableTexels},
                        {"storage_buffer_bytes", device.storageBytes}};
}

void describeScene(Report& report, const SceneOptions& options) {
    Assets assets;
    const Scene scene = loadScene(options.file, options.assignments, assets);
    const Layout layout = layOut(scene);
    Bounds bounds = layout.bounds();
    if (bounds.empty()) bounds = {vec3(0), vec3(0)};
    report["objects"] = scene.objects.size();
    std::uint64_t degenerate = 0;
    for (const Placement& placement : layout.placements) degenerate += placement.mesh ? placement.mesh->degenerate : 0;
    report["triangles"] = layout.meshTriangles() + degenerate;
    report["degenerate_triangles"] = degenerate;
    report["lights"] = layout.lights.size();
    report["bounds"] = {{"min", {bounds.min.x, bounds.min.y, bounds.min.z}},
                        {"max", {bounds.max.x, bounds.max.y, bounds.max.z}}};

    Report& materials = report["materials"] = Report::array();
    for (const auto& [name, material] : scene.materials) materials.push_back(name);
    Report& models = report["models"] = Report::object();
    for (const Object& object : scene.objects) {
        if (!object.model || models.contains(object.file)) continue;
        Report& model = models[object.file] = {{"materials", Report::array()},
                                               {"variants", object.model->variants},
                                               {"cameras", object.model->cameras.size()}};
        for (const auto& [name, seconds] : object.model->animations)
            model["animations"].push_back({{"name", name}, {"seconds", seconds}});
        for (const auto& [name, material] : object.model->materials) model["materials"].push_back(name);
    }
    report["warnings"] = assets.takeWarnings();
}

// Names in a model need not be valid UTF-8.
std::string dump(const Report& value, int indent) {
    return value.dump(indent, ' ', false, Report::error_handler_t::replace);
}

void printPlain(const Report& report, int indent) {
    for (const auto& member : report.items()) {
        const Report& value = member.value();
        if (value.is_structured() && value.empty()) continue;
        const std::string text = value.is_object()   ? ""
                                 : value.is_string() ? value.get<std::string>()
                                                     : dump(value, -1);
        fmt::print("{:{}}{:{}} {}\n", "", indent, member.key() + ":", 24 - indent, text);
        if (value.is_object()) printPlain(value, indent + 2);
    }
}

}  // namespace

void infoCommand(const InfoOptions& options) {
    Report report;
    describeDevice(report, options.device);
    if (options.scene.file.empty()) {
        report["builtin_scenes"] = builtinScenes();
        report["builtin_skies"] = builtinSkies();
    } else {
        describeScene(report, options.scene);
    }
    if (options.json) {
        fmt::print("{}\n", dump(report, 2));
    } else {
        printPlain(report, 0);
    }
}

}  // namespace lucida
