import { Composer } from "../conversation/composer";
import { UploadButton } from "./upload_button";

Composer.components = { ...Composer.components, UploadButton };
