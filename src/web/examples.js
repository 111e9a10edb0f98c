/** @returns {import("./page/programs").Example[]} */
export function collectExamples() {
    return [];
}
