/** @route POST /projects/:id/uploads */
export interface UploadedFile {
  url?: string;
  full_path?: string;
  markdown?: string;
}
