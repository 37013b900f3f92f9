// lucida-cad step|iges INPUT OUTPUT VARIANT MOST_BYTES MOST_INSTANCES: a CAD model as GLB, through Open CASCADE.
// See io/importer.h.
#include <BRepBndLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <IGESCAFControl_Reader.hxx>
#include <Interface_Check.hxx>
#include <Interface_InterfaceModel.hxx>
#include <Message_ProgressIndicator.hxx>
#include <RWGltf_CafWriter.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <Standard_OutOfMemory.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Compound.hxx>
#include <XCAFApp_Application.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XCAFDoc_VisMaterial.hxx>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <regex>
#include <stdexcept>
#include <string>

namespace {

void say(const char* kind, const std::string& text) {
    std::printf("\nlucida %s %s\n", kind, text.c_str());
    std::fflush(stdout);
}

class Progress : public Message_ProgressIndicator {
    void Show(const Message_ProgressScope& /*scope*/, Standard_Boolean /*isForced*/) override {
        const auto percent = static_cast<int>(100 * GetPosition());
        if (percent > percent_) say("progress", std::to_string(percent_ = percent));
    }

    int percent_ = 0;
};

// The library would make do with what there is.
void checkEnd(const char* file, bool isStep) {
    constexpr std::streamoff tailBytes = 1 << 14;  // a signature may follow
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    stream.seekg(std::max<std::streamoff>(stream.tellg() - tailBytes, 0));
    const std::string tail(std::istreambuf_iterator<char>(stream), {});
    if (!std::regex_search(tail, std::regex(isStep ? "END-ISO-10303-21" : "S[ 0-9]{7}G[ 0-9]{7}D[ 0-9]{7}P")))
        throw std::runtime_error(std::string("it is cut short, or is not ") + (isStep ? "STEP" : "IGES"));
}

// Exporters often leave a slip or a few loose references, which the library reads past. More is damage.
void checkRecords(const Interface_InterfaceModel& model) {
    bool hasSyntaxError = false;
    int lost = 0;
    const Handle(Interface_Check)& check = model.GlobalCheck();
    for (int i = 1; i <= check->NbFails(); ++i) {
        const std::string failure = check->CFail(i);
        hasSyntaxError |= failure.find("syntax") != std::string::npos;
        lost += failure.find("Unresolved") != std::string::npos ? 1 : 0;
    }
    if (lost > (hasSyntaxError ? 0 : 4)) throw std::runtime_error("it is damaged: some of its records cannot be read");
    if (lost > 0) say("warning", "it refers to records that it lacks");
}

Handle(Interface_InterfaceModel) modelOf(const STEPCAFControl_Reader& reader) {
    return reader.Reader().Model();
}
Handle(Interface_InterfaceModel) modelOf(const IGESCAFControl_Reader& reader) {
    return reader.Model();
}

template <class Reader>
void read(const char* file, Handle(TDocStd_Document) & document, const Message_ProgressRange& progress) {
    Reader reader;
    if (reader.ReadFile(file) != IFSelect_RetDone) throw std::runtime_error("it is damaged");
    checkRecords(*modelOf(reader));
    if (!reader.Transfer(document, progress)) throw std::runtime_error("it is damaged, or has no shapes");
}

double countInstances(const TDF_LabelSequence& labels,
                      NCollection_DataMap<TopoDS_Shape, double, TopTools_ShapeMapHasher>& known) {
    double count = 0;
    for (TDF_Label label : labels) {
        XCAFDoc_ShapeTool::GetReferredShape(TDF_Label(label), label);
        const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(label);
        if (!known.IsBound(shape)) {
            TDF_LabelSequence components;
            XCAFDoc_ShapeTool::GetComponents(label, components);
            known.Bind(shape, std::max(countInstances(components, known), 1.0));
        }
        count += known.Find(shape);
    }
    return count;
}

// Each distinct part once. The angle keeps small parts round, and the deflection large ones.
void tessellate(const XCAFDoc_ShapeTool& shapes, const Message_ProgressRange& progress) {
    TDF_LabelSequence labels;
    shapes.GetShapes(labels);
    TopoDS_Compound parts;
    BRep_Builder().MakeCompound(parts);
    double largest = 0;
    for (const TDF_Label& label : labels) {
        if (XCAFDoc_ShapeTool::IsAssembly(label) || XCAFDoc_ShapeTool::IsReference(label)) continue;
        BRep_Builder().Add(parts, XCAFDoc_ShapeTool::GetShape(label));
        Bnd_Box box;
        BRepBndLib::Add(XCAFDoc_ShapeTool::GetShape(label), box);
        if (!box.IsOpen()) largest = std::max(largest, std::sqrt(box.SquareExtent()));
    }
    IMeshTools_Parameters fineness;
    fineness.Deflection = std::max(2e-4 * largest, 1e-6);
    fineness.Angle = 0.25;
    fineness.InParallel = true;
    const BRepMesh_IncrementalMesh mesher(parts, fineness, progress);

    int lost = 0;
    TopLoc_Location place;
    for (TopExp_Explorer face(parts, TopAbs_FACE); face.More(); face.Next())
        lost += BRep_Tool::Triangulation(TopoDS::Face(face.Current()), place).IsNull() ? 1 : 0;
    if (lost > 0) say("warning", std::to_string(lost) + " of its faces could not be tessellated");
    if (TopExp_Explorer(parts, TopAbs_EDGE, TopAbs_FACE).More()) say("warning", "its curves are left out");
}

// The writer takes its normals from the surfaces, and shares no vertex between faces.
void write(const char* file, const Handle(TDocStd_Document) & document, const Message_ProgressRange& progress) {
    XCAFDoc_VisMaterialPBR paint;
    paint.BaseColor = Quantity_ColorRGBA(0.6F, 0.6F, 0.6F, 1);
    paint.Metallic = 0;
    paint.Roughness = 0.4F;
    paint.IsDefined = true;
    XCAFPrs_Style style;
    style.SetMaterial(new XCAFDoc_VisMaterial);
    style.Material()->SetPbrMaterial(paint);

    RWGltf_CafWriter writer(file, true);
    writer.SetDefaultStyle(style);
    writer.SetMergeFaces(true);
    writer.SetNodeNameFormat(RWMesh_NameFormat_ProductOrInstance);
    writer.ChangeCoordinateSystemConverter().SetInputLengthUnit(0.001);
    writer.ChangeCoordinateSystemConverter().SetInputCoordinateSystem(RWMesh_CoordinateSystem_Zup);
    if (!writer.Perform(document, {}, progress)) throw std::runtime_error("its triangles could not be written out");
}

void convert(bool isStep, const char* input, const char* output, const std::string& mostInstances) {
    checkEnd(input, isStep);
    Progress indicator;
    Message_ProgressScope progress(indicator.Start(), "", 10);
    Handle(TDocStd_Document) document;
    XCAFApp_Application::GetApplication()->NewDocument("BinXCAF", document);
    (isStep ? read<STEPCAFControl_Reader> : read<IGESCAFControl_Reader>)(input, document, progress.Next(4));

    const Handle(XCAFDoc_ShapeTool) shapes = XCAFDoc_DocumentTool::ShapeTool(document->Main());
    TDF_LabelSequence tops;
    shapes->GetFreeShapes(tops);
    NCollection_DataMap<TopoDS_Shape, double, TopTools_ShapeMapHasher> counts;
    if (countInstances(tops, counts) > std::stod(mostInstances))
        throw std::runtime_error("it has more than the limit of " + mostInstances + " instances");
    tessellate(*shapes, progress.Next(4));
    write(output, document, progress.Next(2));
}

}  // namespace

int main(int argc, char** argv) {
    constexpr int outOfMemory = 4;
    constexpr int diskFull = 5;
    if (argc < 7) return 2;
    try {
        convert(argv[1] == std::string("step"), argv[2], argv[3], argv[6]);
        return 0;
    } catch (const std::bad_alloc&) {
        return outOfMemory;
    } catch (const Standard_OutOfMemory&) {
        return outOfMemory;
    } catch (const std::exception& error) {
        // Open CASCADE tells only that reading or writing has failed, so the system is asked for the cause.
        if (errno == ENOMEM) return outOfMemory;
        if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) return diskFull;
        say("error", error.what());
    } catch (const Standard_Failure& failure) {
        say("error", std::string("it is damaged (") + failure.GetMessageString() + ")");
    }
    return 1;
}
