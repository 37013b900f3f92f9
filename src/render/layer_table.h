#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

// The layers (AOVs) that a renderer can accumulate. Checkpoints, EXR files, `merge` and the library loop over this
// table, and shaders find each layer's slice as LAYER_ and its name in capitals. So a new layer is one row here, and
// one line in the shader that writes its group.
namespace lucida {

// The layers of a group are the slices of one array texture, and one shader writes them all.
enum class LayerGroup {
    Light,      // transport/finish.glsl
    PathParts,  // the same file
    Snapshot,   // kernels/snapshot.comp
    Surface,    // kernels/surfaces.comp
    Matte,      // kernels/matte.comp
    FirstHit,   // kernels/identity.comp; these come from one ray, and are not means
    Ranks,      // kernels/ranks.comp; these tell which objects and materials share a pixel
    Cue,        // kernels/cues.comp; these tell the pictures of moving things what a pixel shows
};

struct LayerRow {
    std::string_view name;  // checkpoints store it, so it must never change
    LayerGroup group;
    std::array<std::string_view, 4> fileChannels{};  // its channels' names under --layers; those without one stay out
    bool countsSamples = false;                      // in its alpha
};

inline constexpr std::array layerTable{
    LayerRow{"light", LayerGroup::Light, {}, true},
    // The parts of the light that scattered never, once and twice. A denoiser needs only the first.
    LayerRow{"emission", LayerGroup::PathParts, {"emission.R", "emission.G", "emission.B"}},
    LayerRow{"direct", LayerGroup::PathParts, {"direct.R", "direct.G", "direct.B"}},
    LayerRow{"bounce2", LayerGroup::PathParts, {"bounce2.R", "bounce2.G", "bounce2.B"}},
    LayerRow{"older", LayerGroup::Snapshot, {}, true},
    LayerRow{"newer", LayerGroup::Snapshot, {}, true},
    LayerRow{"albedo", LayerGroup::Surface, {"albedo.R", "albedo.G", "albedo.B"}, true},
    LayerRow{"normal", LayerGroup::Surface, {"normal.X", "normal.Y", "normal.Z"}},
    LayerRow{"backdrop", LayerGroup::Matte, {}, true},
    LayerRow{"matte", LayerGroup::Matte},
    LayerRow{"identity", LayerGroup::FirstHit, {"id", "Z"}},
    LayerRow{"facing", LayerGroup::FirstHit},
    LayerRow{"objects0", LayerGroup::Ranks},
    LayerRow{"objects1", LayerGroup::Ranks},
    LayerRow{"objects2", LayerGroup::Ranks},
    LayerRow{"materials0", LayerGroup::Ranks},
    LayerRow{"materials1", LayerGroup::Ranks},
    LayerRow{"materials2", LayerGroup::Ranks},
    LayerRow{"tint", LayerGroup::Cue, {}, true},
    LayerRow{"shape", LayerGroup::Cue},  // of the extra walks too
    LayerRow{"sharp", LayerGroup::Cue},
    LayerRow{"sampled", LayerGroup::Cue},
    LayerRow{"place", LayerGroup::Cue},
    LayerRow{"cover", LayerGroup::Cue},
    // The same with the extra walks that pixels with fine detail get. The second counts the kernel's sweeps.
    LayerRow{"fine_tint", LayerGroup::Cue, {}, true},
    LayerRow{"fine_sharp", LayerGroup::Cue, {}, true},
};

// The light that scattered three times or more. It has no row, since it is what the other parts leave of the light.
constexpr std::string_view laterBouncesName = "bounce3plus";

// The table's size if there is no such layer.
constexpr size_t rowNamed(std::string_view name) {
    return std::ranges::find(layerTable, name, &LayerRow::name) - layerTable.begin();
}

// A row of the table. Only the layers that the host treats specially need a name here.
enum class Layer : size_t {
    Light = rowNamed("light"),
    Emission = rowNamed("emission"),
    Direct = rowNamed("direct"),
    SecondBounce = rowNamed("bounce2"),
    Older = rowNamed("older"),
    Albedo = rowNamed("albedo"),
    Normal = rowNamed("normal"),
    Backdrop = rowNamed("backdrop"),
    Matte = rowNamed("matte"),
    Identity = rowNamed("identity"),
    Facing = rowNamed("facing"),
    ObjectRanks = rowNamed("objects0"),
    MaterialRanks = rowNamed("materials0"),
    Tint = rowNamed("tint"),
};

inline constexpr auto allLayers = [] {
    std::array<Layer, layerTable.size()> layers{};
    for (size_t i = 0; i < layers.size(); ++i) layers[i] = static_cast<Layer>(i);
    return layers;
}();

constexpr const LayerRow& rowOf(Layer layer) {
    return layerTable[static_cast<size_t>(layer)];
}

constexpr bool isInFiles(Layer layer) {
    return !rowOf(layer).fileChannels[0].empty();
}

// A layer's place in its group's array texture.
constexpr int sliceOf(Layer layer) {
    return static_cast<int>(std::ranges::count(layerTable.data(), &rowOf(layer), rowOf(layer).group, &LayerRow::group));
}

constexpr int slicesIn(LayerGroup group) {
    return static_cast<int>(std::ranges::count(layerTable, group, &LayerRow::group));
}

// The GLSL that names the slices.
std::string layerDefinitions();

}  // namespace lucida
