#pragma once

#include "core/stopwatch.h"
#include "edit/undo_history.h"
#include "viewer/loader.h"
#include "viewer/recovery.h"

namespace lucida {

// The scene that is being edited, with its file and its history. Files are loaded in the background, and a
// failure leaves the scene as it is.
class Document {
public:
    // What has come in since the last look.
    struct News {
        bool hasLoaded = false;
        bool isAnotherScene = false;
        bool hasRenumbered = false;  // objects or lights
        bool isFramedModel = false;  // a bare one, whose camera was derived from its bounds
        std::optional<size_t> addedObject;
        std::shared_ptr<const MeshLibrary> trees;
    };

    // This first load is in the foreground, and throws.
    Document(const std::string& file, const std::vector<std::string>& assignments);

    static bool isSky(const std::string& file);
    static std::string nameOfRandom(uint seed);  // for `open`

    // One at a time: wait while isLoading().
    void open(const std::string& file);
    // Opens it as the unsaved work that it was.
    void recover(const Leftover& leftover);
    void setSky(const std::string& file);
    void addModel(const std::string& file);
    // As a slot reads it; without one, as a label does.
    void loadImage(const std::string& file, std::optional<Slot> slot, const std::function<void(const ImageMap&)>& take);
    void loadProfile(const std::string& file, const std::function<void(const ImageMap&)>& take);
    void wear(const std::string& look);
    Assets& assets() { return *assets_; }
    // Loads the object's model again, for a `variant`, `smooth`, `animation` or `time` other than it has.
    // This one may come during a load; the latest then waits.
    void changeModel(size_t index, const Object& wanted);
    bool isLoading() const { return loading_.isPending(); }
    bool isBeingReplaced() const { return isLoading() && replaces_; }
    void cancelLoading() { loading_.cancel(); }
    std::string activity() const { return loading_.activity(); }
    float loadedFraction() const { return loading_.fraction(); }
    bool hasFailedToOpen() const { return hasFailedToOpen_; }  // the last time that it tried
    // Takes in a load that has ended, and looks whether the scene's file has changed on disk.
    News poll();

    // Returns whether it worked.
    bool save(const std::string& file);
    bool isModified() const { return scene != saved_; }
    // Keeps the recovery file up to date. Call it every frame.
    void guardUnsavedWork();
    // Call it last. Unless the user has chosen to discard it, unsaved work is left for the next start to offer.
    void close(bool keepsUnsavedWork);
    bool hasChangedOnDisk() const;                               // and has not been reloaded
    const std::string& sceneFile() const { return sceneFile_; }  // empty unless it came from a scene file
    const Scene& original() const { return original_; }          // as it was opened
    const std::string& name() const { return name_; }

    // Changes the camera that it was opened with.
    void startFrom(const Camera& camera);
    // Brings the edits since the last call into their ranges, and takes them back if they break a rule of the format.
    void settleEdits();
    void endGesture();
    void undo();
    void redo();

    void warn(const Warnings& warnings);

    Scene scene;
    std::string message;  // the latest thing to tell the user

private:
    using Arrival = std::function<void(Scene loaded)>;

    void load(const std::string& file, std::shared_ptr<Assets> assets, std::function<Scene(Assets&)> read,
              Arrival arrival);
    void renewImages(const std::string& file);
    void openWith(const std::string& file, const std::vector<std::string>& assignments);
    void begin(Scene opened, std::shared_ptr<Assets> assets, const std::string& file,
               std::filesystem::file_time_type written);
    void receive(Loaded loaded);
    void become(Scene next);
    void reloadIfChanged();
    void nameAfter(const std::string& file);

    Scene original_;
    Scene saved_;
    Scene settled_;  // as settleEdits last left the scene
    UndoHistory history_{scene};
    std::string sceneFile_;
    std::vector<std::string> assignments_;  // that it was opened with, until they are saved into it
    std::string origin_;                    // the file that it was opened from or saved to, of any kind
    std::string name_;
    std::string chosenSky_;                    // stays for the next bare model
    std::filesystem::file_time_type written_;  // when the file was, as last seen
    std::filesystem::file_time_type adopted_;  // and as last read or saved
    Stopwatch sinceCheck_;

    std::shared_ptr<Assets> assets_;
    Arrival arrival_;
    bool replaces_ = false;
    bool hasFailedToOpen_ = false;
    std::optional<std::pair<size_t, Object>> nextChange_;
    News news_;
    RecoveryFile recovery_;
    std::shared_ptr<Assets> loadingAssets_;
    Task<Loaded> loading_;
};

}  // namespace lucida
