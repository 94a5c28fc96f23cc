{{- include "pods" (list "Deployment" "kueue-controller-manager" .Values.controllerManager) }}
