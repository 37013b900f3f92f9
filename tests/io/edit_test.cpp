#include "edit/content.h"
#include "edit/materials.h"
#include "edit/nudge.h"
#include "edit/orbit.h"
#include "edit/studio.h"
#include "io/scene/field_tree.h"
#include "io/scene/material_json.h"
#include "io/scene/scene_values.h"
#include "io/scene/scene_writer.h"
#include "scene/field_at.h"
#include "scene/maps.h"
#include "scene/validation.h"
#include "support/support.h"

namespace lucida::test {
namespace {

// A scene with one of everything that a key can name.
class Edits : public testing::Test {
protected:
    Edits() {
        folder.write("m.mtl",
                     "newmtl paint\nKd 0.1 0.2 0.3\nPr 0.9\nmap_Kd chart.png\nnewmtl plain\nKd 0.5\nNi 1.2\nNs 5");
        folder.write("m.obj",
                     "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\n"
                     "o a\nusemtl paint\nf 1/1 2/1 3/1\no b.c\nusemtl plain\nf 1 2 4");
        folder.write("chart.png", pngWithAlpha(chart()));
        scene = loadScene(file, {}, assets);
    }

    // Each field of the scene, with its key.
    std::vector<KeyPath> fieldKeys() {
        std::vector<KeyPath> keys;
        const std::function<void(const KeyPath&, const Json&)> collect = [&](const KeyPath& key, const Json& value) {
            if (fieldAt(scene, key)) return keys.push_back(key);
            if (!value.is_structured()) return;
            for (const auto& member : value.items()) collect(key / member.key(), member.value());
        };
        for (const char* section :
             {"camera", "film", "render", "still", "sky", "materials", "objects", "lights", "views"})
            collect({{section}}, Json::parse(valueOfKey(scene, {{section}})));
        return keys;
    }

    static double wildNumber(Random& random, Range range) {
        const std::array<double, 8> choices{
            range.min, range.max, 0, 1e30, -1e30, 1e-30, random.between(0, 1), random.between(-5000, 5000)};
        return choices[random.below(choices.size())];
    }

    // As a widget does, with whatever a user may type.
    template <class Value>
    static void scramble(Value& value, Range range, Random& random) {
        if constexpr (std::is_same_v<Value, bool>) {
            value = !value;
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(random.below(namesOf<Value>.size()));
        } else if constexpr (std::is_integral_v<Value>) {
            value = static_cast<Value>(std::clamp(wildNumber(random, range), 0.0, 2e9));
        } else if constexpr (std::is_same_v<Value, float>) {
            value = static_cast<float>(wildNumber(random, range));
        } else if constexpr (std::is_same_v<Value, std::string>) {
            value = spelt("", "gold", "12", "50% \"a\".b=c")[random.below(4)];
        } else if constexpr (std::is_same_v<Value, Point>) {
            value = Point{wildNumber(random, range), value.y, random.between(-9, 9)};
        } else if constexpr (std::is_same_v<Value, NameList>) {
            value.resize(random.below(3), "a/b");
        } else if constexpr (std::is_same_v<Value, Mix>) {
            scramble(value["sky"], range, random);
        } else if constexpr (requires { value.has_value(); }) {
            random.below(3) == 0 ? value.reset() : scramble(value.emplace(), range, random);
        } else {
            scramble(value[random.below(2)], range, random);
        }
    }

    void scrambleAField(Random& random) {
        const std::vector<KeyPath> keys = fieldKeys();
        const Field field = *fieldAt(scene, keys[random.below(static_cast<uint>(keys.size()))]);
        if (field.kind == Field::Kind::Plain)
            std::visit([&](auto* value) { scramble(*value, field.range, random); }, field.value);
    }

    // What the viewer's menus, handles and library do. The model stays the first object.
    void useATool(Random& random) {
        const size_t owner = random.below(static_cast<uint>(ownersIn(scene)));
        const Selection part = *checked(scene, Selection{0, random.below(3), random.below(2)});
        const std::vector<MaterialName> names = materialsOf(scene);
        const MaterialName& name = names[random.below(static_cast<uint>(names.size()))];
        Material material = valueOf(scene, name);
        const Preset& preset = presets()[random.below(static_cast<uint>(presets().size()))];
        switch (random.below(14)) {
            case 0: addShape(scene, static_cast<Shape>(random.below(5))); break;
            case 1: addLight(scene, static_cast<LightType>(random.below(4))); break;
            case 2: duplicate(scene, owner); break;
            case 3: owner > 0 ? remove(scene, owner) : toggleHidden(scene, part); break;
            case 4:
                scene.camera =
                    panned(dollied(orbited(scene.camera, random.point(1)), random.between(-300, 300)), {9, 9});
                break;
            case 5: apply({.shift = random.point(1e13F), .turn = random.point(3), .growth = 1e7F}, scene, part); break;
            case 6: setRig(scene, static_cast<Rig>(random.below(3))); break;
            case 7:
                setFloor(scene, static_cast<Floor>(random.below(3)),
                         assets.model({.file = std::string(sweepFile), .smooth = true}));
                break;
            case 8: setValue(scene, name, retyped(material, static_cast<MaterialType>(random.below(6)))); break;
            case 9:
                loadMaps(material = resized(preset.material, 1e20F, 1e-20F), assets);
                give(scene, part, preset.name, material);
                break;
            case 10:
                if (material.type == MaterialType::Medium) break;
                setMap(material, Slot::Opacity,
                       {folder / "chart.png", assets.texture(folder / "chart.png", Slot::Opacity)}, &scene.objects[0]);
                setValue(scene, name, material);
                break;
            case 11:
                addLabel(scene, {folder / "chart.png", assets.texture(folder / "chart.png", {})},
                         {part, {}, {0, 0, 1}});
                break;
            case 12: keepLook(scene, "kept", {}); break;
            default: scene = edited(scene, {Edit::ofLook(scene.looks.rbegin()->first)}, assets);
        }
    }

    template <class Work>
    static std::pair<std::string, KeyError::Kind> keyErrorOf(const Work& work) {
        try {
            work();
        } catch (const KeyError& error) {
            return {error.key().text(), error.kind()};
        }
        return {};
    }

    Folder folder;
    std::string file = folder.write("s.json", R"({"version": 1, "camera": {"position": [0, 1, 5], "target": [0, 0, 0]},
        "materials": {"gold": {"type": "pbr", "maps": {"roughness": "chart.png"}}, "a.b": {"type": "glass"}},
        "objects": [{"file": "m.obj", "overrides": {"paint": {"roughness": 0.2}}, "parts": {"a": {"scale": 2}},
                     "labels": [{"file": "chart.png", "position": [0, 0, 1], "width": 1}]},
                    {"shape": "plane", "point": [0, 0, 0], "normal": [0, 1, 0], "catcher": {}}],
        "lights": [{"type": "spot"}, {"type": "area"}], "views": {"top": {"position": [0, 9, 1], "target": [0, 0, 0]}},
        "looks": {"dull": {"materials.gold": {"color": 0.3}}}})");
    Assets assets{Assets::Splitting::Always};
    Scene scene;
};

TEST_F(Edits, AnySceneThatTheyCanReachSavesAndOpensUnchanged) {
    const Scene opened = scene;
    for (uint seed = 0; seed < 40; ++seed) {
        Random random(seed);
        scene = opened;
        for (int step = 0; step < 15; ++step) {
            const Scene before = scene;
            random.below(3) == 0 ? useATool(random) : scrambleAField(random);
            settleEdit(scene, before);
            saveScene(scene, folder / "saved.json");
            ASSERT_TRUE(loadScene(folder / "saved.json", {}, assets) == scene)
                << "seed " << seed << ", step " << step << "\n"
                << readFile(folder / "saved.json");
        }
    }
}

TEST_F(Edits, GiveTheSameSceneBeforeAndAfterItIsRead) {
    Random random(1);
    int compared = 0;
    for (const KeyPath& key : fieldKeys()) {
        Scene changed = scene;
        const Field field = *fieldAt(changed, key);
        std::visit([&](auto* value) { scramble(*value, field.range, random); }, field.value);
        if (field.kind != Field::Kind::Plain || !settleEdit(changed, scene)) continue;
        const Edit edit{key, Json(valueOf(field))};
        SceneDraft unread = openScene(file, assets);
        unread.apply(edit);
        EXPECT_TRUE(unread.scene() == changed) << key.text();
        EXPECT_TRUE(edited(scene, {edit}, assets) == changed) << key.text();
        ++compared;
    }
    EXPECT_GT(compared, 150);
}

TEST_F(Edits, BothEndsOfEachRangeAreAllowed) {
    EXPECT_EQ(loadScene(file, {"sky.emission=1e12"}, assets).sky.emission, 1e12F);
    EXPECT_EQ(
        loadScene(file, {"materials.\"a.b\".scatter_anisotropy=0.99"}, assets).materials.at("a.b").scatterAnisotropy,
        0.99F);
    EXPECT_TRUE(
        contains(errorOf([&] { loadScene(file, {"sky.emission=1.1e12"}, assets); }), {"sky.emission", "1e+12"}));
}

TEST_F(Edits, AMistakeCarriesItsKeyAndItsKind) {
    using Kind = KeyError::Kind;
    const auto mistake = [&](const char* assignment) {
        return keyErrorOf([&] { edited(scene, {Edit::parse(assignment)}, assets); });
    };
    const auto at = [](const std::string& key, Kind kind) { return std::pair(key, kind); };
    EXPECT_EQ(mistake("camera.fvo=1"), at("camera.fvo", Kind::UnknownKey));
    EXPECT_EQ(mistake(R"(materials."a.b".ior=99)"), at(R"(materials."a.b".ior)", Kind::BadValue));
    EXPECT_EQ(mistake("objects.2.shape=sphere"), at("objects.2.center", Kind::Missing));
    EXPECT_EQ(mistake("lights.0.inner_angle=90"), at("lights.0.inner_angle", Kind::Conflict));
    const std::string notAnImage = "objects.0.labels.0.file=" + folder / "m.obj";
    EXPECT_EQ(mistake(notAnImage.c_str()), at("objects.0.labels.0.file", Kind::Unreadable));
    EXPECT_EQ(keyErrorOf([&] { loadScene(file, {"film.width=0"}, assets); }), at("film.width", Kind::BadValue));
}

TEST_F(Edits, ComeInAnyOrderAndCanMendAFile) {
    const Scene retyped = edited(scene,
                                 {Edit::parse("materials.gold.exponent=7"), Edit::parse("materials.gold.type=phong"),
                                  Edit::parse("camera.fov=500"), Edit::parse("camera.fov=50")},
                                 assets);
    EXPECT_EQ(retyped.materials.at("gold").exponent, 7);
    EXPECT_EQ(retyped.camera.fov, 50);
    const std::string broken = folder.write("broken.json", R"({"version": 1, "sky": {"file": "lost.hdr"}})");
    EXPECT_EQ(loadScene(broken, {"sky.color=2"}, assets).sky.color, vec3(2));
}

TEST_F(Edits, OfOneFieldLookAtNoFile) {
    std::filesystem::remove_all(folder.path());
    const Scene moved =
        edited(scene, {Edit::parse("objects.0.translate.1=3"), Edit::parse("objects.0.parts.a.hidden=true")}, assets);
    EXPECT_EQ(moved.objects[0].translate, vec3(0, 3, 0));
    EXPECT_EQ(moved.objects[0].model, scene.objects[0].model);
}

}  // namespace
}  // namespace lucida::test
