declare module "@nestjs/bullmq" {
  export function InjectQueue(name: string): ParameterDecorator;
  export function Processor(name: string): ClassDecorator;
  export const BullModule: { registerQueue(...options: object[]): object };
  export class WorkerHost {}
}
