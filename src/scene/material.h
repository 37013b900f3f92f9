#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/texture_image.h"

namespace lucida {

// Linear Rec. 709. A type of its own, so that files and widgets can tell it from a vector.
struct Color : vec3 {
    using vec3::vec3;
    Color(vec3 rgb) : vec3(rgb) {}
};

// A number for each axis or channel, which a file may give as one.
struct Scale : vec3 {
    using vec3::vec3;
    Scale(vec3 factors) : vec3(factors) {}
};

// Likewise for two.
struct Pair : vec2 {
    using vec2::vec2;
    Pair(vec2 both) : vec2(both) {}
};

enum class MapProjection { Uv, Box, Planar, Cylindrical, Spherical };
enum class MaterialType { Diffuse, Phong, Mirror, Glass, Pbr, Medium };
enum class Fresnel { Exact, Schlick };
enum class AlphaMode { Opaque, Mask, Blend };
enum class Wrap { Repeat, Clamp, Mirror };

// What a texture multiplies, and through which channels. These are glTF's unless noted.
// Checkpoints store these numbers, so new ones go last.
enum class Slot {
    Color,    // rgb, and alpha
    Opacity,  // r, as in MTL
    Emission,
    Normal,
    Roughness,  // g
    Metallic,   // b
    Specular,
    SpecularColor,  // also a Phong material's specular colour
    SpecularGlossiness,
    Transmission,
    DiffuseTransmission,
    DiffuseTransmissionColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Anisotropy,
    Iridescence,
    IridescenceThickness,
    Bump,  // normals, made from heights; its slopes add to those of Normal
    Count,
};

// Whether its image holds colours, and not other data.
bool holdsColors(Slot slot);

struct Texture {
    std::shared_ptr<const TextureImage> image;
    int uvSet = 0;
    mat3 transform{1};  // image coordinates, v down, from the mesh's
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    bool nearest = false;
    MapProjection projection = MapProjection::Uv;  // any other gives its own coordinates, in the object's units

    bool operator==(const Texture&) const = default;
};

// An image that a scene puts on a material. One without a file takes a model's own texture away.
struct ImageMap {
    std::string file;
    std::shared_ptr<const TextureImage> image;
    std::optional<MapProjection> projection;
    float size = 1;
    float rotation = 0;
    Pair offset{0};

    bool operator==(const ImageMap&) const = default;
};

// The parameters of all types; scene/fields.cpp says which type has which, and what they mean.
struct Material {
    MaterialType type = MaterialType::Diffuse;
    Color color{0.8F};  // also Phong's `diffuse` and PBR's `base_color`
    Color emission{0};
    float emissionStrength = 1;
    bool doubleSided = false;
    bool backfaceCulling = false;
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alpha = 1;
    float alphaCutoff = 0.5F;

    Color specularColor{1};  // also Phong's `specular`
    float exponent = 100;

    float roughness = 0;
    float ior = 1.5F;
    Fresnel fresnel = Fresnel::Exact;
    Color attenuationColor{1};
    float attenuationDistance = 1;
    Color scatterAlbedo{0};
    float scatterAnisotropy = 0;  // also a medium's `anisotropy`
    int priority = 0;
    Scale density{1};

    float metallic = 0;
    float specular = 1;
    float transmission = 0;
    float thickness = 0;
    float dispersion = 0;
    float diffuseTransmission = 0;
    Color diffuseTransmissionColor{1};
    float subsurface = 0;
    Scale subsurfaceRadius{0.04F, 0.02F, 0.01F};
    float clearcoat = 0;
    float clearcoatRoughness = 0;
    Color sheenColor{0};
    float sheenRoughness = 0;
    float anisotropy = 0;
    float anisotropyRotation = 0;
    float iridescence = 0;
    float iridescenceIor = 1.3F;
    float iridescenceThicknessMin = 100;
    float iridescenceThickness = 400;
    float normalScale = 1;
    float clearcoatNormalScale = 1;
    bool specularGlossiness = false;
    bool straightTransmission = false;
    bool unlit = false;

    bool hidesFromCamera = false;
    float edgeRadius = 0;
    std::string group;  // of lights

    std::map<Slot, Texture> textures;  // a model's
    std::map<Slot, ImageMap> maps;     // the scene's, which take their place

    bool operator==(const Material&) const = default;
};

Material defaultMaterial(MaterialType type);

// For a surface that nobody gave a material.
Material fallbackMaterial(bool hasVertexColors);

}  // namespace lucida
