/**
 * The project's repository on GitHub, such as https://github.com/OWNER/NAME, once it has one. The release
 * script writes it into the installer and the formula, which then download from its releases.
 */
export const PROJECT_URL: string = "";
