#pragma once

#include <future>

#include "edit/history.h"
#include "io/assets.h"

namespace lucida {

// The scene that is being edited, with its file and its history. Files are loaded in the background, and a
// failure leaves the scene as it is.
class Document {
public:
    // This first load is in the foreground, and throws.
    Document(const std::string& file, const std::vector<std::string>& assignments);

    // A sky replaces the scene's sky; anything else replaces the scene.
    static bool isSky(const std::string& file);
    void startOpening(const std::string& file);
    bool isLoading() const { return loading_.valid(); }
    // Takes in a load that has ended. Returns whether it replaced the scene.
    bool finishOpening();

    // Returns whether it worked.
    bool save(const std::string& file);
    bool isModified() const { return scene != saved_; }
    const std::string& sceneFile() const { return sceneFile_; }  // empty for a built-in or a bare model
    const std::string& name() const { return name_; }

    void endGesture() { history_.record(scene); }
    void undo();
    void redo();

    void warn(const Warnings& warnings);

    Scene scene;
    std::string message;  // the latest thing to tell the user

private:
    struct Loaded {
        std::string file;
        Scene scene;  // of a sky, only that counts
        Warnings warnings;
    };

    static Loaded load(const std::string& file, const std::vector<std::string>& assignments);
    void adopt(Loaded loaded);
    void nameAfter(const std::string& file);

    Scene saved_;
    History history_{scene};
    std::string sceneFile_;
    std::string name_;
    std::future<Loaded> loading_;
};

}  // namespace lucida
