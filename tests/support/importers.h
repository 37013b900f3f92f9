#pragma once

#include "io/importer.h"
#include "io/model/model_reader.h"
#include "scene/layout.h"
#include "support/shell.h"
#include "support/support.h"

// The importers' fixture, and a small file of each format.
namespace lucida::test {

// These run the helpers of scripts/add_importers, and are skipped on a machine that has none.
class Importers : public testing::Test {
protected:
    void SetUp() override { LUCIDA_SKIP_IF(!exists(importersFolder()), "scripts/add_importers has not run"); }

    Model read(const std::string& name, const std::string& text, const std::string& variant = "") {
        return readModel(folder.write(name, text), variant, warnings);
    }
    Model usd(const std::string& prims, const std::string& variant = "") {
        return read("m.usda",
                    "#usda 1.0\n(metersPerUnit = 0.01\nupAxis = \"Z\"\nstartTimeCode = 10\nendTimeCode = 34)\n" + prims,
                    variant);
    }
    std::string threeMf(const std::string& model) {
        for (const char* name : {"_rels", "Metadata"}) std::filesystem::create_directory(folder / name);
        folder.write("m.model",
                     R"(<model unit="inch" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
                         xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">)" +
                         model + "</model>");
        folder.write("_rels/.rels",
                     R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
            <Relationship Target="/m.model" Id="r" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)");
        folder.write("[Content_Types].xml",
                     R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
            <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
            <Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>)");
        EXPECT_EQ(shell("python3 -m zipfile -c m.zip m.model _rels *.xml Metadata", folder.path()).status, 0);
        return readFile(folder / "m.zip");
    }

    static testing::AssertionResult spans(const Model& model, vec3 min, vec3 max, float tolerance = 1e-5F) {
        const Extent bounds = boundsOf({.objects = {{.shape = Shape::Model, .model = std::make_shared<Model>(model)}}});
        return near(bounds.min, min, tolerance) ? near(bounds.max, max, tolerance) : near(bounds.min, min, tolerance);
    }

    // The colour of the material and the vertices of one triangle.
    static vec3 colorOf(const Model& model, size_t piece, size_t triangle = 0) {
        const Mesh& mesh = *model.pieces.at(piece).mesh;
        const vec3 ofVertex = mesh.colors.empty() ? vec4(1) : mesh.colors[mesh.triangles.at(triangle).x];
        return model.materials.at(mesh.materialOf(triangle)).material.color * ofVertex;
    }
    // What a slot's image gives at these UVs, which have v up.
    static vec4 texelOf(const Material& material, Slot slot, vec2 uv) {
        const Texture& texture = material.textures.at(slot);
        vec2 place = texture.transform * vec3(uv.x, 1 - uv.y, 1);
        if (texture.wrapU == Wrap::Repeat) place = glm::fract(place);
        const ivec2 texel = glm::clamp(ivec2(place * vec2(texture.image->size())), ivec2(0), texture.image->size() - 1);
        return texture.image->linearAt(texel.x, texel.y, holdsColors(slot));
    }

    Folder folder;
    Variable cache{"XDG_CACHE_HOME", folder / "cache"};
    Warnings warnings;
};

constexpr std::string_view fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "", "", 2
  P: "CoordAxis", "int", "", "", 0
  P: "FrontAxis", "int", "", "", 1
  P: "FrontAxisSign", "int", "", "", -1
  P: "UnitScaleFactor", "double", "", "", 10
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: 0,0,0, 10,0,0, 2,0,2, 0,0,10 }
    PolygonVertexIndex: *4 { a: 1,2,3,-1 }
  }
  Model: 2, "Model::Dart", "Mesh" { }
  Model: 3, "Model::Turned", "Mesh" { Properties70: {
    P: "RotationPivot", "Vector3D", "", "", 10,0,0
    P: "Lcl Rotation", "Lcl Rotation", "", "A", 0,0,180
  } }
  Material: 4, "Material::Red", "" { ShadingModel: "lambert"
    Properties70: { P: "DiffuseColor", "Color", "", "A", 0.5,0,0 } }
  AnimationStack: 5, "AnimStack::Rise", "" { Properties70: { P: "LocalStop", "KTime", "", "", 46186158000 } }
  AnimationLayer: 6, "AnimLayer::", "" { }
  AnimationCurveNode: 7, "AnimCurveNode::T", "" { }
  AnimationCurve: 8, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 }
    KeyValueFloat: *2 { a: 0,20 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }
  Model: 9, "Model::Eye", "Camera" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A", -50,0,0 } }
  NodeAttribute: 10, "NodeAttribute::", "Camera" { }
}
Connections: {
  C: "OO",2,0
  C: "OO",3,0
  C: "OO",1,2
  C: "OO",1,3
  C: "OO",4,2
  C: "OO",4,3
  C: "OO",6,5
  C: "OO",7,6
  C: "OP",7,2,"Lcl Translation"
  C: "OP",8,7,"d|Z"
  C: "OO",9,0
  C: "OO",10,9
}
)";

constexpr std::string_view square = R"(point3f[] points = [(0,0,0), (100,0,0), (100,0,100), (0,0,100)]
    int[] faceVertexCounts = [3, 3]
    int[] faceVertexIndices = [0,1,2, 0,2,3]
    )";

constexpr std::string_view printedSheet =
    R"(<resources><basematerials id="99"><base name="PLA" displaycolor="#80FF00"/></basematerials>
    <object id="1" name="Sheet" pid="99" pindex="0"><mesh>
    <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="2"/></vertices>
    <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>)";

// Each object holds the one before it twice.
inline std::string doubling(int times) {
    std::string model(printedSheet);
    for (int id = 1; id <= times; ++id) {
        model += fmt::format(R"(<object id="{0}"><components><component objectid="{1}"/>
            <component objectid="{1}" transform="1 0 0 0 1 0 0 0 1 9 0 0"/></components></object>)",
                             id + 1, id);
    }
    return model +
           fmt::format(R"(</resources><build><item objectid="{}" transform="1 0 0 0 1 0 0 0 1 0 0 3"/></build>)",
                       times + 1);
}

// Green balls of 10 cm in radius, 30 cm apart and one above the other.
inline std::string stepAssembly(int balls) {
    std::string text = R"(ISO-10303-21;HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));ENDSEC;DATA;
#1=APPLICATION_CONTEXT('');#2=PRODUCT_CONTEXT('',#1,'');#3=PRODUCT_DEFINITION_CONTEXT('',#1,'design');
#4=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.));#5=(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.));
#6=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#4,#5))REPRESENTATION_CONTEXT('',''));
#7=CARTESIAN_POINT('',(0.,0.,0.));#8=DIRECTION('',(0.,0.,1.));#9=DIRECTION('',(1.,0.,0.));#10=AXIS2_PLACEMENT_3D('',#7,#8,#9);
#11=SPHERICAL_SURFACE('',#10,10.);#12=CARTESIAN_POINT('',(0.,0.,-10.));#13=VERTEX_POINT('',#12);#14=VERTEX_LOOP('',#13);
#15=FACE_BOUND('',#14,.T.);#16=ADVANCED_FACE('',(#15),#11,.T.);#17=CLOSED_SHELL('',(#16));#18=MANIFOLD_SOLID_BREP('',#17);
#20=ADVANCED_BREP_SHAPE_REPRESENTATION('',(#10,#18),#6);#21=PRODUCT('Ball','Ball','',(#2));
#22=PRODUCT_DEFINITION_FORMATION('','',#21);#23=PRODUCT_DEFINITION('','',#22,#3);#24=PRODUCT_DEFINITION_SHAPE('','',#23);
#25=SHAPE_DEFINITION_REPRESENTATION(#24,#20);
#30=SHAPE_REPRESENTATION('',(#10),#6);#31=PRODUCT('Stack','Stack','',(#2));#32=PRODUCT_DEFINITION_FORMATION('','',#31);
#33=PRODUCT_DEFINITION('','',#32,#3);#34=PRODUCT_DEFINITION_SHAPE('','',#33);#35=SHAPE_DEFINITION_REPRESENTATION(#34,#30);
#40=COLOUR_RGB('',0.,1.,0.);#41=FILL_AREA_STYLE_COLOUR('',#40);#42=FILL_AREA_STYLE('',(#41));#43=SURFACE_STYLE_FILL_AREA(#42);
#44=SURFACE_SIDE_STYLE('',(#43));#45=SURFACE_STYLE_USAGE(.BOTH.,#44);#46=PRESENTATION_STYLE_ASSIGNMENT((#45));
#47=STYLED_ITEM('',(#46),#18);#48=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#47),#6);
)";
    for (int i = 0; i < balls; ++i) {
        text += fmt::format(R"(#{0}0=CARTESIAN_POINT('',(0.,0.,{1}.));#{0}1=AXIS2_PLACEMENT_3D('',#{0}0,#8,#9);
#{0}2=ITEM_DEFINED_TRANSFORMATION('','',#10,#{0}1);#{0}3=(REPRESENTATION_RELATIONSHIP('','',#20,#30)
REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{0}2)SHAPE_REPRESENTATION_RELATIONSHIP());
#{0}4=NEXT_ASSEMBLY_USAGE_OCCURRENCE('{0}','','',#33,#23,$);#{0}5=PRODUCT_DEFINITION_SHAPE('','',#{0}4);
#{0}6=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#{0}3,#{0}5);
)",
                            10 + i, 30 * i);
    }
    return text + "ENDSEC;END-ISO-10303-21;\n";
}

// A flat patch of 2 by 1 inches.
inline std::string igesPatch() {
    const auto line = [](std::string_view text, char section, int number) {
        return fmt::format("{:<72}{}{:7}\n", text, section, number);
    };
    const auto parameters = [&](std::string_view text, int number) {
        return line(fmt::format("{:<64}{:8}", text, 1), 'P', number);
    };
    return line("", 'S', 1) + line(",,,,,,32,38,6,308,15,,1.,1,2HIN,1,1.,,1.E-06,2.,,,11,0;", 'G', 1) +
           line("     128       1       0       0       0       0       0       000000000", 'D', 1) +
           line("     128       0       0       2       0", 'D', 2) +
           parameters("128,1,1,1,1,0,0,1,0,0,0.,0.,1.,1.,0.,0.,1.,1.,1.,1.,1.,1.,", 1) +
           parameters("0.,0.,0.,2.,0.,0.,0.,0.,1.,2.,0.,1.,0.,1.,0.,1.;", 2) +
           line("S      1G      1D      2P      2", 'T', 1);
}

}  // namespace lucida::test
