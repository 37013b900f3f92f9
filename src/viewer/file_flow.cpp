#include "viewer/file_flow.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <utility>

#include "core/text.h"
#include "io/image/image_writer.h"
#include "io/scene/scene_reader.h"
#include "viewer/tools.h"

namespace lucida {

namespace {

namespace fs = std::filesystem;

// Those that Lucida reads and does not write.
bool isOtherImageFile(const Path& path) {
    return std::ranges::count(spelt(".webp", ".ktx2", ".tga", ".bmp", ".gif", ".psd"), extensionOf(path)) > 0;
}

}  // namespace

void FileFlow::open(const std::string& file, Use use) {
    const Path path = pathFromUtf8(file);
    const std::optional<ImageFormat> format = imageFormatOf(path);
    if (use == Use::ByKind && Document::isSky(file))
        use = format && !holdsRadiance(*format) ? Use::Undecided : Use::Sky;
    if (use == Use::ByKind && isOtherImageFile(path)) use = Use::Undecided;
    waiting_.emplace_back(file, use);
}

void FileFlow::browse(Use use) {
    use_ = use;
    show(Dialog::Open);
}

void FileFlow::browseMap(Slot slot, std::function<void(const ImageMap&)> take) {
    slot_ = slot;
    takeMap_ = std::move(take);
    browse(Use::Map);
}

void FileFlow::browseProfile(std::function<void(const ImageMap&)> take) {
    takeMap_ = std::move(take);
    browse(Use::Profile);
}

void FileFlow::save() {
    if (document_.sceneFile().empty() || document_.hasChangedOnDisk()) return saveAs();
    dialog_ = Dialog::None;
    if (!document_.save(document_.sceneFile())) cancel();
}

void FileFlow::quit() {
    cancel();
    wantsToQuit_ = true;
}

void FileFlow::cancel() {
    dialog_ = Dialog::None;
    waiting_.clear();
    wantsToQuit_ = false;
}

void FileFlow::proceed(bool mayOpen) {
    const bool canOpen = mayOpen && hasFilesWaiting() && !document_.isLoading();
    if (hasDialog() || hasQuit_ || !(wantsToQuit_ || canOpen)) return;
    if (canOpen && waiting_.front().second == Use::Companion)
        waiting_.front().second = document_.hasFailedToOpen() ? Use::ByKind : Use::Addition;
    if (!wantsToQuit_ && waiting_.front().second == Use::Undecided) return show(Dialog::ImageUse);
    const bool discards =
        wantsToQuit_ || waiting_.front().second == Use::ByKind || waiting_.front().second == Use::Recovery;
    if (discards && document_.isModified() && !std::exchange(mayDiscard_, false)) return show(Dialog::Unsaved);
    hasQuit_ = wantsToQuit_;
    if (hasQuit_) return;
    const auto [file, use] = waiting_.front();
    waiting_.pop_front();
    start(file, use);
}

void FileFlow::start(const std::string& file, Use use) {
    switch (use) {
        case Use::Sky: return document_.setSky(file);
        case Use::Addition: return document_.addModel(file);
        case Use::Label:
            return document_.loadImage(file, {}, [this](const ImageMap& image) { takeUpLabel(bench_, image); });
        case Use::Texture:
            return document_.loadImage(file, Slot::Color,
                                       [this](const ImageMap& image) { takeUpTexture(bench_, image); });
        case Use::Map: return document_.loadImage(file, slot_, takeMap_);
        case Use::Profile: return document_.loadProfile(file, takeMap_);
        case Use::Recovery: document_.recover(leftovers_.front()); return void(leftovers_.erase(leftovers_.begin()));
        default: return document_.open(file);
    }
}

void FileFlow::show(Dialog dialog) {
    std::error_code ignored;
    dialog_ = dialog;
    typed_.clear();
    mayReplace_.clear();
    if (dialog == Dialog::Save) {
        const Path file = pathFromUtf8(document_.sceneFile().empty() ? document_.name() : document_.sceneFile());
        typed_ = utf8(file.filename().replace_extension(".json"));
        if (file.has_parent_path()) folder_ = file.parent_path();
    }
    enter(folder_.empty() ? fs::current_path(ignored) : folder_);
}

void FileFlow::enter(const Path& folder) {
    std::error_code error;
    folder_ = folder.lexically_normal();
    entries_ = {"../"};
    wantsFocus_ = true;
    for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        const std::string name = utf8(entry->path().filename());
        const bool isFolder = entry->is_directory(ignored);
        const bool isReadable = isSceneFile(*entry) || isModelFile(*entry) || imageFormatOf(*entry) ||
                                isOtherImageFile(*entry) || extensionOf(*entry) == ".ies";
        if (!name.starts_with('.') && (isFolder || isReadable)) entries_.push_back(isFolder ? name + "/" : name);
    }
    std::sort(entries_.begin() + 1, entries_.end(), [](const std::string& a, const std::string& b) {
        return std::pair(!a.ends_with('/'), lowercase(a)) < std::pair(!b.ends_with('/'), lowercase(b));
    });
}

void FileFlow::accept() {
    std::error_code ignored;
    Path path = folder_ / pathFromUtf8(typed_);
    const bool takesFolder = typed_.empty() && dialog_ == Dialog::Open && use_ == Use::Sky;
    if (fs::is_directory(path, ignored) && !takesFolder) {
        typed_.clear();
        return enter(path);
    }
    if (dialog_ == Dialog::Open) {
        dialog_ = Dialog::None;
        return open(utf8(takesFolder ? path.parent_path() : path), use_);
    }
    if (!isSceneFile(path)) path += ".json";
    if (fs::exists(path, ignored) && std::exchange(mayReplace_, utf8(path)) != utf8(path)) return;
    dialog_ = Dialog::None;
    if (!document_.save(utf8(path))) cancel();
}

void FileFlow::drawBrowser(Widgets& widgets) {
    constexpr auto titles = spelt("Open a scene, a model or an image from", "Take the sky from", "Add a model from",
                                  "Take the label from", "Take the texture from", "Take the map from");
    const std::string_view title = dialog_ == Dialog::Open ? titles[static_cast<size_t>(use_)] : "Save the scene in";
    showHeading(fmt::format("{} {}", title, utf8(folder_)));
    bool accepted = false;
    ImGui::BeginChild("Entries", {0, 18 * ImGui::GetFontSize()}, true);
    for (const std::string& entry : entries_) {
        if (!widgets.listItem(entry, entry == typed_)) continue;
        accepted = entry.ends_with('/') || (entry == typed_ && dialog_ == Dialog::Open);
        typed_ = entry;
    }
    ImGui::EndChild();
    if (std::exchange(wantsFocus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    const bool isForSky = dialog_ == Dialog::Open && use_ == Use::Sky;
    accepted |= ImGui::InputTextWithHint(
        "##name", isForSky ? "Name or path; nothing takes this folder's six faces" : "Name or path", &typed_,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (dialog_ == Dialog::Save && document_.hasChangedOnDisk())
        showText(document_.name() + " has changed on disk since it was opened.");
    if (!mayReplace_.empty()) showText(mayReplace_ + " exists. Save again to replace it.");
    accepted |= widgets.button(dialog_ == Dialog::Open ? "Open" : "Save");
    if (accepted) accept();
}

void FileFlow::drawQuestion(Widgets& widgets) {
    showText(fmt::format("{} has changes that are not saved.", document_.name()));
    ImGui::Spacing();
    if (widgets.button("Save")) save();
    ImGui::SameLine();
    if (widgets.button("Discard")) {
        mayDiscard_ = true;
        dialog_ = Dialog::None;
    }
}

void FileFlow::drawImageQuestion(Widgets& widgets) {
    showText(fmt::format("What is {} to be?", utf8(pathFromUtf8(waiting_.front().first).filename())));
    ImGui::Spacing();
    for (const auto& [label, use] :
         {std::pair{"A label", Use::Label}, std::pair{"A texture", Use::Texture}, std::pair{"The sky", Use::Sky}}) {
        if (use != Use::Label) ImGui::SameLine();
        if (!widgets.button(label)) continue;
        waiting_.front().second = use;
        dialog_ = Dialog::None;
    }
}

void FileFlow::drawRecoveryOffer(Widgets& widgets) {
    if (leftovers_.empty() || hasFilesWaiting()) return;
    const std::string& origin = leftovers_.front().origin;
    showText(fmt::format("An earlier run left unsaved work on {}.", origin.substr(origin.find_last_of("/:") + 1)));
    if (widgets.button("Recover it")) open(origin, Use::Recovery);
    ImGui::SameLine();
    if (!widgets.button("Throw it away")) return;
    leftovers_.front().remove();
    leftovers_.erase(leftovers_.begin());
}

void FileFlow::draw(Widgets& widgets) {
    if (!hasDialog()) return;
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(
        {std::min((dialog_ == Dialog::ImageUse ? 24.0F : 38.0F) * ImGui::GetFontSize(), window.x), 0});
    if (!ImGui::IsPopupOpen("Files")) ImGui::OpenPopup("Files");
    if (!ImGui::BeginPopupModal("Files", nullptr, ImGuiWindowFlags_NoDecoration)) return;
    if (dialog_ == Dialog::Unsaved) {
        drawQuestion(widgets);
    } else if (dialog_ == Dialog::ImageUse) {
        drawImageQuestion(widgets);
    } else {
        drawBrowser(widgets);
    }
    ImGui::SameLine();
    if (widgets.button("Cancel")) cancel();
    if (!hasDialog()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace lucida
