#include "library/default_state.h"

namespace lucida {

DefaultState::DefaultState() {
    for (int i = 0; i < 8 && glGetError() != GL_NO_ERROR;) ++i;  // the caller's are not ours to report
    for (std::size_t i = 0; i < switches.size(); ++i) {
        wasOn_[i] = glIsEnabled(switches[i]) == GL_TRUE;
        glDisable(switches[i]);
    }
    for (std::size_t i = 0; i < stores.size(); ++i) {
        glGetIntegerv(stores[i], &stored_[i]);
        glPixelStorei(stores[i], i < 2 ? 4 : 0);
    }
    glGetIntegerv(GL_VIEWPORT, viewport_.data());
    glGetBooleanv(GL_COLOR_WRITEMASK, mask_.data());
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (GLuint unit = 0; unit < 32; ++unit) glBindSampler(unit, 0);
}

DefaultState::~DefaultState() {
    for (std::size_t i = 0; i < switches.size(); ++i) {
        if (wasOn_[i]) glEnable(switches[i]);
    }
    for (std::size_t i = 0; i < stores.size(); ++i) glPixelStorei(stores[i], stored_[i]);
    glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
    glColorMask(mask_[0], mask_[1], mask_[2], mask_[3]);
}

}  // namespace lucida
