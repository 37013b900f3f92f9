#include "cli/commands.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "core/text.h"
#include "gl/device.h"
#include "gl/headless.h"
#include "io/scene/material_json.h"
#include "io/scene/scene_reader.h"
#include "scene/layout.h"

namespace lucida {
namespace {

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
    const Scene scene =
        whileLoading(true, startTask([&] { return loadScene(options.file, options.assignments, assets); }));
    const Layout layout = layOut(scene);
    Extent bounds = boundsOf(scene, layout);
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
    report["looks"] = keysOf(scene.looks);
    report["views"] = keysOf(scene.views);
    Report& models = report["models"] = Report::object();
    for (const Object& object : scene.objects) {
        if (!object.model || models.contains(object.file)) continue;
        Report& model = models[object.file] = {{"materials", Report::array()},
                                               {"variants", object.model->variants},
                                               {"cameras", object.model->cameras.size()}};
        for (const auto& [name, seconds] : object.model->animations)
            model["animations"].push_back({{"name", name}, {"seconds", seconds}});
        for (const auto& [name, material] : object.model->materials) model["materials"].push_back(name);
        for (const Model::Part& part : object.model->parts) model["parts"].push_back(part.key);
    }
    report["warnings"] = assets.takeWarnings();
}

}  // namespace

void infoCommand(const InfoOptions& options) {
    Report report;
    describeDevice(report, options.device);
    if (options.scene.file.empty()) {
        report["builtin_scenes"] = builtinScenes();
        report["builtin_skies"] = builtinSkies();
        for (const Preset& preset : presets()) report["presets"].push_back(preset.name);
    } else {
        describeScene(report, options.scene);
    }
    printReport(report, options.json);
}

}  // namespace lucida
