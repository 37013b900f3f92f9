#include "render/device_scene.h"

#include "pack/materials.h"
#include "pack/object_details.h"
#include "pack/ray_filters.h"
#include "scene/light_groups.h"

namespace lucida {

DeviceScene::DeviceScene(gl::Device device) : device_(std::move(device)) {
    // A kernel may read slices that are not computed and give them no weight, so they must not hold NaN.
    albedos_.fill(vec4(1));
}

void DeviceScene::update(const Scene& scene, Warnings& warnings) {
    const bool contentChanged = !source_ || scene.objects != source_->objects ||
                                scene.materials != source_->materials || scene.lights != source_->lights ||
                                originOf(scene.camera) != layout_.origin ||
                                ((scene.sky.sun || source_->sky.sun) && scene.sky != source_->sky) ||
                                lightGroupsOf(scene) != layout_.lightGroups;
    if (contentChanged) {
        Layout layout = layOut(scene);
        const bool moved = !source_ || layout.placements != layout_.placements;
        layout_ = std::move(layout);
        if (moved) uploadGeometry();
        uploadMaterials(warnings);
        source_ = scene;
    }
    const auto skySteps = sky_.update(scene.sky, device_, block_, warnings);
    if (skySteps) {
        lights_.assign(*skySteps);
        skyStepBytes_ = lights_.bytes();
    }
    const float skyIrradiance = sky_.irradiance() * scene.sky.emission;
    if (contentChanged || skySteps || skyIrradiance != skyIrradiance_) uploadLights(skyIrradiance);
    setMix(scene.film.mix);
    findNeeds();
    uniforms_.store(block_);
    gl::checkErrors("uploading the scene");
}

void DeviceScene::setMix(const Mix& mix) {
    std::vector<gpu::GroupMix> records;
    for (const vec3 factor : mixOf(layout_.lightGroups, mix)) records.push_back({factor});
    if (!records.empty()) lights_.write(block_.firstMix, records);
}

void DeviceScene::uploadGeometry() {
    const bool meshesChanged = meshes_.update(layout_.placements);
    top_ = packTopLevel(layout_.placements, meshes_);
    ++rebuilds_.topLevel;

    const auto writeTail = [&]<class T>(gl::Table& table, size_t first, const std::vector<T>& records) {
        table.reserve((first + records.size()) * sizeof(T), meshesChanged ? 0 : first * sizeof(T));
        table.write(first, records);
    };
    writeTail(nodes_, top_.at.nodes, top_.records.nodes);
    writeTail(primitives_, top_.at.primitives, top_.records.primitives);
    writeTail(corners_, top_.at.corners, top_.records.corners);
    writeTail(vertices_, top_.at.vertices, top_.records.vertices);
    if (meshesChanged) uploadMeshes();

    block_.root = static_cast<uint>(top_.at.nodes);
    block_.firstInstance = static_cast<uint>(top_.at.primitives);
    block_.firstPlane = top_.firstPlane;
    block_.planeCount = static_cast<uint>(top_.instances.size()) - top_.firstPlane;
}

void DeviceScene::uploadMeshes() {
    ++rebuilds_.meshes;
    for (const MeshLibrary::Entry& entry : meshes_.entries()) {
        const GeometryRecords records = packMesh(entry);
        nodes_.write(entry.at.nodes, records.nodes);
        primitives_.write(entry.at.primitives, records.primitives);
        corners_.write(entry.at.corners, records.corners);
        vertices_.write(entry.at.vertices, records.vertices);
    }
}

void DeviceScene::uploadMaterials(Warnings& warnings) {
    if (images_.update(layout_.materials, device_, warnings)) {
        ++rebuilds_.images;
        emissionTables_.clear();
    }
    PackedMaterials packed = packMaterials(layout_.materials, images_.library(), layout_.lightGroups);
    const RayFilters filters = markRayFilters(top_, layout_, packed.materials, meshes_);
    block_.looseMaterials = filters.looseMaterials;
    objects_.assign(top_.instances);
    block_.firstMaterial = objects_.append(packed.materials);
    block_.firstMap = objects_.append(packed.maps);
    packedMaterials_ = std::move(packed.materials);
    const PackedObjectDetails packedDetails = packObjectDetails(layout_, packedMaterials_);
    block_.firstDetails = objects_.append(packedDetails.objectDetails);
    block_.firstLabel = objects_.append(packedDetails.labels);
    block_.subjectLow = packedDetails.subject.empty() ? vec3(0) : packedDetails.subject.min;
    block_.subjectHigh = packedDetails.subject.empty() ? vec3(0) : packedDetails.subject.max;
    surfaceFeatures_ = Features(packedDetails.features).add(filters.features);
    solids_ = Solids(layout_, packedMaterials_, meshes_);
    block_.nests = solids_.nest() ? 1 : 0;
}

void DeviceScene::uploadLights(float skyIrradiance) {
    const PackedLights packed = packLights(layout_, packedMaterials_, top_, meshes_, skyIrradiance, emissionTables_);
    lights_.truncate(skyStepBytes_);
    block_.firstLight = lights_.append(packed.lights);
    block_.firstCluster = lights_.append(packed.clusters);
    block_.firstLookup = lights_.append(packed.lookup);
    casters_ = packCasters(layout_, packedMaterials_, top_, meshes_, solids_, packed, sky_.peak());
    markLampshades();
    block_.casterCount = static_cast<uint>(casters_.casters.size());
    block_.firstCaster = lights_.append(std::exchange(casters_.casters, {}));
    block_.firstCasterFace = lights_.append(std::exchange(casters_.faces, {}));
    block_.distantCount = packed.distantCount;
    block_.areaBoxCount = static_cast<uint>(packed.areaBoxes.size());
    block_.firstAreaBox = lights_.append(packed.areaBoxes);
    block_.lightGroups = static_cast<uint>(layout_.lightGroups.size());
    block_.firstMix = lights_.append(std::vector<gpu::GroupMix>(block_.lightGroups));
    block_.hasLocalLights = packed.clusters.empty() ? 0 : 1;
    if (!packed.clusters.empty()) std::copy_n(packed.clusters.begin(), 4, std::begin(block_.rootClusters));
    block_.distantIrradiance = packed.distantIrradiance;
    block_.skyShare = packed.skyShare;
    lightFeatures_ = packed.features;
    skyIrradiance_ = skyIrradiance;
}

void DeviceScene::markLampshades() {
    bool hasChanged = false;
    for (uint i = 0; i < top_.instances.size(); ++i) {
        uint& flags = top_.instances[i].flags;
        if (((flags & gpu::INSTANCE_LAMPSHADE) != 0) == casters_.lampshades.contains(i)) continue;
        flags ^= gpu::INSTANCE_LAMPSHADE;
        hasChanged = true;
    }
    if (hasChanged) objects_.write(0, top_.instances);
}

// A material that no surface uses adds no code to the kernels.
void DeviceScene::findNeeds() {
    needs_ = {top_.features, 0, top_.depth};
    needs_.features.add(lightFeatures_)
        .add(surfaceFeatures_)
        .add(gpu::FEATURE_LIGHT_GROUPS, !layout_.lightGroups.empty())
        .add(gpu::FEATURE_NESTING, solids_.nest())
        .add(images_.library().features())
        .add(gpu::FEATURE_SKY_IMAGE, block_.skyHasImage != 0);
    const auto need = [&](uint material) {
        needs_.include({featuresOf(packedMaterials_[material]), packedMaterials_[material].slots});
    };
    for (const Placement& placement : layout_.placements) forEachMaterial(placement, meshes_, need);
    for (const PlacedLabel& label : layout_.labels) need(label.ownMaterial.value_or(label.imageMaterial));
}

bool DeviceScene::maySkyBeShutOut(vec3 eye) const {
    return top_.mayHaveRoofOver(eye) || needs_.features.has(gpu::FEATURE_LIGHT_LINKS) || !lightGroups().empty();
}

int DeviceScene::albedoLayersNeeded() const {
    const bool needsAll =
        needs_.features.has(gpu::FEATURE_ROUGH_REFRACTION) || needs_.features.has(gpu::FEATURE_ANISOTROPY);
    return needsAll ? gpu::ALBEDO_LAYERS : needs_.features.has(gpu::FEATURE_PBR) ? 1 : 0;
}

void DeviceScene::prepare() {
    if (isPrepared()) return;
    albedoLayers_ = albedoLayersNeeded();
    gl::dispatch(gl::Program(prologueWithoutRays(device_) + gl::include("kernels/albedo.comp")),
                 gl::Bindings().writes("table", albedos_), {gpu::ALBEDO_SIDE / 8, gpu::ALBEDO_SIDE / 8, albedoLayers_});
}

gl::Bindings DeviceScene::bindings() const {
    gl::Bindings bindings;
    bindings.reads("SceneUniforms", uniforms_)
        .reads("nodeTable", nodes_)
        .reads("primitiveTable", primitives_)
        .reads("cornerTable", corners_)
        .reads("vertexTable", vertices_)
        .reads("objectTable", objects_)
        .reads("lightTable", lights_)
        .reads("albedoTable", albedos_);
    images_.addTo(bindings);
    sky_.addTo(bindings);
    return bindings;
}

}  // namespace lucida
