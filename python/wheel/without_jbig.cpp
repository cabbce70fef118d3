// libtiff links JBIG-KIT, which is under the GPL, for a compression of black-and-white faxes. The wheel has this in its
// place: the functions that libtiff names, and a decoder that always refuses. We never write JBIG.
extern "C" {

int jbg_dec_in() { return 1; }  // Anything but 0 is a failure, which libtiff reports with the next function's words.
const char* jbg_strerror() { return "svmtool's wheel does not read JBIG; save the image with another compression"; }

void jbg_dec_free() {}
void jbg_dec_getimage() {}
void jbg_dec_getsize() {}
void jbg_dec_init() {}
void jbg_enc_free() {}
void jbg_enc_init() {}
void jbg_enc_out() {}
void jbg_newlen() {}
}
