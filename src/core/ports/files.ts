/** The local disk, confined to the folders that the operator allows. */
export abstract class Files {}
