#include "io/model/gltf/materials.h"

#include "core/parallel.h"
#include "io/image/texture_budget.h"
#include "io/importer.h"
#include "scene/fields.h"

namespace lucida::gltf {
namespace {

Wrap wrapOf(const JsonNode& mode) {
    constexpr std::uint64_t clampToEdge = 33071;
    constexpr std::uint64_t mirroredRepeat = 33648;
    return mode.integerOr(0) == clampToEdge      ? Wrap::Clamp
           : mode.integerOr(0) == mirroredRepeat ? Wrap::Mirror
                                                 : Wrap::Repeat;
}

// KHR_texture_transform: scale, then a turn that is counter-clockwise with v down, then offset.
mat3 transformOf(const JsonNode& node) {
    const vec2 scale = node["scale"].vectorOr(vec2(1));
    const float angle = node["rotation"].numberOr(0);
    return {scale.x * vec3(std::cos(angle), -std::sin(angle), 0), scale.y * vec3(std::sin(angle), std::cos(angle), 0),
            vec3(node["offset"].vectorOr(vec2(0)), 1)};
}

// A KTX2 image comes last: it has lost the most, and needs an importer.
JsonNode sourceOf(const JsonNode& texture) {
    if (JsonNode webp = texture["extensions"]["EXT_texture_webp"]["source"]) return webp;
    return texture["source"] ? texture["source"] : texture["extensions"]["KHR_texture_basisu"]["source"];
}

void setColor(Material& m, const JsonNode& factor) {
    const vec4 color = factor && factor.size() == 3 ? vec4(factor.vectorOr(vec3(1)), 1) : factor.vectorOr(vec4(1));
    m.color = vec3(color);
    m.alpha = color.a;
}

}  // namespace

std::shared_ptr<const TextureImage> MaterialReader::imageOf(const JsonNode& info, Slot slot) {
    const JsonNode texture = info["index"].lookUpIn(document_["textures"]);
    const JsonNode source = sourceOf(texture);
    if (!source) {
        warnings_.push_back(fmt::format("{} has no image that Lucida reads", texture.path()));
        return nullptr;
    }
    // Exporters often list one file once for each material that uses it.
    const JsonNode entry = source.lookUpIn(document_["images"]);
    const std::string place =
        entry["bufferView"] ? std::to_string(entry["bufferView"].integer()) : "/" + entry["uri"].stringOr("");
    auto& image = images_[firstEntries_.try_emplace(place, source.integer()).first->second];
    if (!image) image = std::make_shared<TextureImage>();
    if (holdsColors(slot)) colorImages_.insert(image.get());
    return image;
}

void MaterialReader::addTexture(Material& material, Slot slot, const JsonNode& info) {
    const std::shared_ptr<const TextureImage> image = info ? imageOf(info, slot) : nullptr;
    if (!image) return;
    const JsonNode texture = info["index"].lookUpIn(document_["textures"]);

    const JsonNode transform = info["extensions"]["KHR_texture_transform"];
    const std::uint64_t uvSet = transform["texCoord"].integerOr(info["texCoord"].integerOr(0));
    if (uvSet > 1) warnings_.push_back(fmt::format("{} uses UV set {}, and only 0 and 1 are read", info.path(), uvSet));
    const JsonNode sampler =
        texture["sampler"] ? texture["sampler"].lookUpIn(document_["samplers"]) : texture["sampler"];
    constexpr std::uint64_t nearest = 9728;
    material.textures[slot] = {image,
                               uvSet == 1 ? 1 : 0,
                               transformOf(transform),
                               wrapOf(sampler["wrapS"]),
                               wrapOf(sampler["wrapT"]),
                               sampler["magFilter"].integerOr(0) == nearest};
}

void MaterialReader::readExtensions(const JsonNode& extensions, Material& m) {
    // Most parameters are a NAMEFactor that a NAMETexture multiplies.
    const auto scalar = [&](const JsonNode& node, const std::string& name, float& value, Slot slot) {
        value = node[name + "Factor"].numberOr(value);
        addTexture(m, slot, node[name + "Texture"]);
    };
    const auto color = [&](const JsonNode& node, const std::string& name, Color& value, Slot slot) {
        value = node[name + "Factor"].vectorOr<vec3>(value);
        addTexture(m, slot, node[name + "Texture"]);
    };
    const auto extension = [&](const std::string& name) { return extensions["KHR_materials_" + name]; };

    m.emissionStrength = extension("emissive_strength")["emissiveStrength"].numberOr(1);
    m.ior = extension("ior")["ior"].numberOr(m.ior);
    if (m.ior == 0) m.ior = infinity;  // the extension's way to ask for a Fresnel term of 1
    m.dispersion = extension("dispersion")["dispersion"].numberOr(0);
    m.unlit = static_cast<bool>(extension("unlit"));
    scalar(extension("specular"), "specular", m.specular, Slot::Specular);
    color(extension("specular"), "specularColor", m.specularColor, Slot::SpecularColor);
    scalar(extension("transmission"), "transmission", m.transmission, Slot::Transmission);
    scalar(extension("diffuse_transmission"), "diffuseTransmission", m.diffuseTransmission, Slot::DiffuseTransmission);
    color(extension("diffuse_transmission"), "diffuseTransmissionColor", m.diffuseTransmissionColor,
          Slot::DiffuseTransmissionColor);
    color(extension("sheen"), "sheenColor", m.sheenColor, Slot::SheenColor);
    scalar(extension("sheen"), "sheenRoughness", m.sheenRoughness, Slot::SheenRoughness);

    // Rays measure the real thickness, so its texture is of no use.
    const JsonNode volume = extension("volume");
    m.thickness = volume["thicknessFactor"].numberOr(0);
    if (volume["attenuationDistance"].numberOr(0) > 0) {
        m.attenuationDistance = volume["attenuationDistance"].numberOr(0);
        m.attenuationColor = volume["attenuationColor"].vectorOr(vec3(1));
    }

    const JsonNode coat = extension("clearcoat");
    scalar(coat, "clearcoat", m.clearcoat, Slot::Clearcoat);
    scalar(coat, "clearcoatRoughness", m.clearcoatRoughness, Slot::ClearcoatRoughness);
    addTexture(m, Slot::ClearcoatNormal, coat["clearcoatNormalTexture"]);
    m.clearcoatNormalScale = coat["clearcoatNormalTexture"]["scale"].numberOr(1);

    const JsonNode anisotropy = extension("anisotropy");
    m.anisotropy = anisotropy["anisotropyStrength"].numberOr(0);
    m.anisotropyRotation = glm::degrees(anisotropy["anisotropyRotation"].numberOr(0));
    addTexture(m, Slot::Anisotropy, anisotropy["anisotropyTexture"]);

    const JsonNode film = extension("iridescence");
    scalar(film, "iridescence", m.iridescence, Slot::Iridescence);
    m.iridescenceIor = film["iridescenceIor"].numberOr(m.iridescenceIor);
    m.iridescenceThicknessMin = film["iridescenceThicknessMinimum"].numberOr(m.iridescenceThicknessMin);
    m.iridescenceThickness = film["iridescenceThicknessMaximum"].numberOr(m.iridescenceThickness);
    addTexture(m, Slot::IridescenceThickness, film["iridescenceThicknessTexture"]);
}

// The occlusion texture is not read: it stands in for shadows that are traced here.
Material MaterialReader::read(const JsonNode& node) {
    if (const JsonNode imported = node["extensions"][importerExtension]) return readImported(imported);
    Material m = defaultMaterial(MaterialType::Pbr);
    if (const JsonNode glossy = node["extensions"]["KHR_materials_pbrSpecularGlossiness"]) {
        m.specularGlossiness = true;
        setColor(m, glossy["diffuseFactor"]);
        m.specularColor = glossy["specularFactor"].vectorOr(vec3(1));
        m.roughness = 1 - glossy["glossinessFactor"].numberOr(1);
        addTexture(m, Slot::Color, glossy["diffuseTexture"]);
        addTexture(m, Slot::SpecularGlossiness, glossy["specularGlossinessTexture"]);
    } else {
        const JsonNode pbr = node["pbrMetallicRoughness"];
        setColor(m, pbr["baseColorFactor"]);
        m.metallic = pbr["metallicFactor"].numberOr(1);
        m.roughness = pbr["roughnessFactor"].numberOr(1);
        addTexture(m, Slot::Color, pbr["baseColorTexture"]);
        addTexture(m, Slot::Metallic, pbr["metallicRoughnessTexture"]);
        addTexture(m, Slot::Roughness, pbr["metallicRoughnessTexture"]);
    }
    m.emission = node["emissiveFactor"].vectorOr(vec3(0));
    addTexture(m, Slot::Emission, node["emissiveTexture"]);
    m.normalScale = node["normalTexture"]["scale"].numberOr(1);
    addTexture(m, Slot::Normal, node["normalTexture"]);

    const std::string alphaMode = node["alphaMode"].stringOr("OPAQUE");
    m.alphaMode = alphaMode == "MASK" ? AlphaMode::Mask : alphaMode == "BLEND" ? AlphaMode::Blend : AlphaMode::Opaque;
    m.alphaCutoff = node["alphaCutoff"].numberOr(m.alphaCutoff);
    m.doubleSided = node["doubleSided"].booleanOr(false);
    m.backfaceCulling = true;
    readExtensions(node["extensions"], m);
    clampToRanges(fieldsOf(m));
    return m;
}

std::string MaterialReader::uniqueName(const std::string& wanted) {
    std::string name = wanted;
    while (nameCounts_.contains(name)) name = fmt::format("{} ({})", wanted, ++nameCounts_[wanted]);
    nameCounts_[name] = 1;
    return name;
}

uint MaterialReader::use(const JsonNode& index, bool hasVertexColors) {
    const std::string fallback = hasVertexColors ? "vertex colours" : "default";
    const JsonNode node = index ? index.lookUpIn(document_["materials"]) : index;
    const auto [place, isNew] = places_.try_emplace(node ? node.path() : fallback, materials_.size());
    if (isNew) {
        std::string name = node["name"].stringOr("");
        if (name.empty()) name = node ? fmt::format("material {}", index.integer()) : fallback;
        materials_.push_back({uniqueName(name), node ? read(node) : fallbackMaterial(hasVertexColors)});
        for (const JsonNode& former : node["extensions"][importerExtension]["formerNames"].items())
            formerNames_[former.string()] = place->second;
    }
    return place->second;
}

std::vector<Model::NamedMaterial> MaterialReader::finish() {
    struct Job {
        JsonNode node;
        TextureImage* image;
        std::string_view stored;  // if it lies in a buffer
        std::string problem;
        size_t number = 0;  // in the budget
    };
    std::vector<Job> jobs;
    for (const auto& [index, image] : images_) {
        if (image->pixelCount() > 0) continue;
        const JsonNode node = document_["images"].item(index);
        jobs.push_back({node, image.get(), node["bufferView"] ? document_.view(node["bufferView"]) : ""});
    }
    const auto withBytes = [&](Job& job, const auto& use) {
        try {
            job.node["bufferView"] ? use(job.stored) : use(document_.fetch(job.node["uri"].string()));
        } catch (const Error& error) {
            job.problem = error.what();
        }
    };
    TextureBudget budget;
    for (Job& job : jobs) withBytes(job, [&](std::string_view bytes) { job.number = budget.add(bytes); });
    budget.plan(warnings_);
    parallelFor(jobs.size(), [&](size_t i) {
        Job& job = jobs[i];
        if (!job.problem.empty()) return;
        withBytes(job, [&](std::string_view bytes) {
            *job.image = budget.decode(job.number, bytes, colorImages_.contains(job.image));
        });
    });
    for (const Job& job : jobs) {
        if (job.problem.empty()) continue;
        const std::string uri = job.node["uri"].stringOr("data:");
        const std::string name = uri.starts_with("data:") ? job.node["name"].stringOr(job.node.path()) : uri;
        warnings_.push_back(fmt::format("the texture {} is left out: {}", name, job.problem));
    }
    for (auto& [name, material] : materials_)
        std::erase_if(material.textures, [](const auto& entry) { return entry.second.image->pixelCount() == 0; });
    for (const auto& [place, maps] : std::exchange(importedMaps_, {})) adaptImported(materials_[place].material, maps);
    return materials_;
}

}  // namespace lucida::gltf
