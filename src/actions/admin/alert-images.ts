import { defineAction, fields, inProject, objectIn, pickFields, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { filenameParam, oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { sendForm, unconfirmedUpload } from '../transfer/upload.js';

const IMAGES = '/projects/:project_id/alert_management_alerts/:alert_iid/metric_images';
const needs = { role: 'Developer' } as const;
const inAlert = { ...inProject, alert_iid: requiredId.described("The alert's number") };
const link = { url: text('Where the image links to').keepingEmpty(), url_text: text('Its caption').keepingEmpty() };
const imageView = fields('id filename file_path url url_text created_at');

const uploading = {
  kind: 'write',
  route: `POST ${IMAGES}`,
  params: { ...inAlert, filename: filenameParam, ...link, ...sourceParams },
} as const;

export const alertImageActions = [
  rest({
    id: 'admin.alert_metric_image_list',
    tool: 'gitlab_list_alert_metric_images',
    kind: 'read',
    needs,
    description: "List the metric images of a project's alert.",
    keywords: 'chart graph screenshot monitoring',
    route: `GET ${IMAGES}`,
    params: inAlert,
    list: 'images',
    paging: 'none',
    show: imageView,
  }),
  defineAction({
    id: 'admin.alert_metric_image_upload',
    tool: 'gitlab_upload_alert_metric_image',
    needs,
    description: "Upload a metric image to a project's alert.",
    keywords: 'attach add chart graph screenshot',
    rest: { route: uploading.route, show: imageView },
    ...uploading,
    exactlyOne: oneSource,
    async run(input, call) {
      const source = await sourceOf(call, input, { name: input.filename, nameParam: 'filename' });
      const caption = { url: input.url, url_text: input.url_text };
      const image = objectIn(await sendForm(call, uploading, input, { source, fields: caption }));
      if (!image.id) throw unconfirmedUpload();
      return pickFields(image, imageView);
    },
  }),
  rest({
    id: 'admin.alert_metric_image_update',
    tool: 'gitlab_update_alert_metric_image',
    kind: 'write',
    needs,
    description: "Change the link or caption of an alert's metric image.",
    route: `PUT ${IMAGES}/:image_id`,
    params: { ...inAlert, image_id: requiredId, ...link },
    atLeastOne: [Object.keys(link)],
    show: imageView,
  }),
  rest({
    id: 'admin.alert_metric_image_delete',
    tool: 'gitlab_delete_alert_metric_image',
    kind: 'destructive',
    needs,
    description: 'Delete a metric image from an alert.',
    route: `DELETE ${IMAGES}/:image_id`,
    params: { ...inAlert, image_id: requiredId },
  }),
];
