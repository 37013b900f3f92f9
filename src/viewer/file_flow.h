#pragma once

#include "viewer/workbench.h"

namespace lucida {

// Opening, saving and quitting, with the dialogs that they lead through. Unsaved changes are never dropped unasked.
class FileFlow {
public:
    explicit FileFlow(Workbench& bench) : bench_(bench), document_(bench.document) {}

    // By its kind, a file replaces the sky or the whole scene. A companion is added to the file that was dropped
    // with it, or takes its place if that has failed. For an 8-bit image the user is asked.
    enum class Use { ByKind, Sky, Addition, Label, Texture, Map, Profile, Companion, Undecided, Recovery };

    void open(const std::string& file, Use use = Use::ByKind);
    void browse(Use use = Use::ByKind);
    void browseMap(Slot slot, std::function<void(const ImageMap&)> take);
    void browseProfile(std::function<void(const ImageMap&)> take);
    void save();
    void saveAs() { show(Dialog::Save); }
    void quit();
    void cancel();

    // Moves on with what is waiting.
    void proceed(bool mayOpen);
    void draw(Widgets& widgets);
    // Offers the unsaved work of an earlier run, if there is any. It is no dialog, so it keeps nobody from working.
    void drawRecoveryOffer(Widgets& widgets);
    bool hasDialog() const { return dialog_ != Dialog::None; }
    bool isBusy() const { return document_.isLoading() || (!hasDialog() && !waiting_.empty()); }
    bool hasFilesWaiting() const { return !waiting_.empty(); }
    bool hasQuit() const { return hasQuit_; }

private:
    enum class Dialog { None, Open, Save, Unsaved, ImageUse };

    void show(Dialog dialog);
    void enter(const Path& folder);
    void accept();
    void drawBrowser(Widgets& widgets);
    void drawQuestion(Widgets& widgets);
    void drawImageQuestion(Widgets& widgets);
    void start(const std::string& file, Use use);

    Workbench& bench_;
    Document& document_;
    std::deque<std::pair<std::string, Use>> waiting_;  // files to open
    std::vector<Leftover> leftovers_ = findLeftovers();
    bool wantsToQuit_ = false;
    bool hasQuit_ = false;
    bool mayDiscard_ = false;

    Dialog dialog_ = Dialog::None;
    Use use_ = Use::ByKind;
    Slot slot_ = Slot::Color;  // for Use::Map
    std::function<void(const ImageMap&)> takeMap_;
    Path folder_;
    std::vector<std::string> entries_;  // folders end in a slash
    std::string typed_;
    std::string mayReplace_;  // the file that the user has been warned of
    bool wantsFocus_ = false;
};

}  // namespace lucida
